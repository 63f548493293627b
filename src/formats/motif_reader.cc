// ReadMotifs. Each layout is a header line, perhaps other lines, and then rows of numbers; so one reader takes all, and
// each header says what shape its rows must have.

#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>
#include <set>

#include "base/text.h"
#include "formats/fields.h"
#include "formats/motif_file.h"

namespace cistream {
namespace {

enum class MotifLayout : std::uint8_t { kUnknown, kPlain, kMeme, kTransfac, kWords };

// For matrices that give no number of sites. MEME's own default is 20; HOMER and HOCOMOCO have smoothed theirs already.
constexpr double kMemeSites = 20;
constexpr double kSmoothedSites = 1000;

struct MatrixRow {
  std::int64_t line;
  char base;  // of a row that is labelled with one, else 0
  std::vector<double> numbers;
};

bool HasEqualSums(std::span<const MotifColumn> columns) {
  const auto [least, most] = std::ranges::minmax(
      columns, {}, [](const MotifColumn& column) { return column[0] + column[1] + column[2] + column[3]; });
  return most[0] + most[1] + most[2] + most[3] <= 1.02 * (least[0] + least[1] + least[2] + least[3]);
}

std::vector<MotifColumn> Powers(double base, std::vector<MotifColumn> exponents) {
  for (MotifColumn& column : exponents) {
    for (double& number : column) number = std::pow(base, number);
  }
  return exponents;
}

// As a share of `sum`.
double WorstSumError(std::span<const MotifColumn> columns, double sum) {
  double worst = 0;
  for (const MotifColumn& column : columns)
    worst = std::max(worst, std::abs((column[0] + column[1] + column[2] + column[3]) / sum - 1));
  return worst;
}

class MotifParser {
 public:
  explicit MotifParser(LineReader& lines) : lines_(lines) {}

  StatusOr<std::vector<Motif>> Run() && {
    while (lines_.NextWithData()) {
      text_ = lines_.line();
      std::ranges::replace_if(text_, [](char letter) { return letter == '[' || letter == ']' || letter == '|'; }, ' ');
      SplitFields(text_, ' ', fields_);
      if (layout_ == MotifLayout::kUnknown) layout_ = GuessLayout();
      RETURN_IF_ERROR(ReadLine());
    }
    RETURN_IF_ERROR(lines_.status());
    RETURN_IF_ERROR(EndMotif());
    if (motifs_.empty())
      return BadInput("{}: there is no motif in JASPAR, MEME, TRANSFAC, HOMER or HOCOMOCO layout, and no word",
                      lines_.name());
    return std::move(motifs_);
  }

 private:
  [[nodiscard]] MotifLayout GuessLayout() const {
    const std::string_view first = fields_[0];
    const bool has_number = fields_.size() > 1 && ParseNumber(fields_[1]);
    if (first == "MEME" || first == "MOTIF") return MotifLayout::kMeme;
    if (first.starts_with('>') || ParseNumber(first) || (BaseOf(first) != 0 && has_number)) return MotifLayout::kPlain;
    if (std::set<std::string_view>{"AC", "ID", "NA", "DE", "VV", "XX", "P0", "PO"}.contains(first))
      return MotifLayout::kTransfac;
    return first == "word" || MotifOfWord(first).ok() ? MotifLayout::kWords : MotifLayout::kUnknown;
  }

  static char BaseOf(std::string_view label) {
    if (label.ends_with(':')) label.remove_suffix(1);
    return label.size() == 1 && std::string_view("ACGT").find(label[0]) != std::string_view::npos ? label[0] : '\0';
  }

  Status ReadLine() {
    switch (layout_) {
      case MotifLayout::kPlain:
        return ReadPlainLine();
      case MotifLayout::kMeme:
        return ReadMemeLine();
      case MotifLayout::kTransfac:
        return ReadTransfacLine();
      case MotifLayout::kWords:
        return fields_[0] == "word" ? Ok() : Keep(MotifOfWord(fields_[0]), lines_.number());
      default:
        return Ok();
    }
  }

  [[nodiscard]] std::string Field(std::size_t i) const { return i < fields_.size() ? ValidUtf8(fields_[i]) : ""; }

  Status StartMotif(std::string id, std::string name) {
    RETURN_IF_ERROR(EndMotif());
    open_ = Motif{std::move(id), std::move(name)};
    header_line_ = lines_.number();
    return Ok();
  }

  Status ReadPlainLine() {
    if (!fields_[0].starts_with('>')) {
      if (!open_) RETURN_IF_ERROR(StartMotif("", ""));
      const char base = BaseOf(fields_[0]);
      return AddRow(base, base == 0 ? 0 : 1, fields_.size());
    }
    // HOMER's header is the consensus, the name and a threshold, split by tabs.
    const std::string_view header = Trimmed(Trimmed(lines_.line()).substr(1));
    SplitFields(header, '\t', fields_);
    if (fields_.size() >= 3 && ParseNumber(fields_[2]))
      return StartMotif(Field(1).substr(0, Field(1).find_first_of(",/")), Field(1));
    const std::size_t blank = std::min(header.find_first_of(" \t"), header.size());
    return StartMotif(ValidUtf8(header.substr(0, blank)), ValidUtf8(Trimmed(header.substr(blank))));
  }

  Status ReadMemeLine() {
    if (fields_[0] == "MOTIF") return StartMotif(Field(1), Field(2) == "width" ? "" : Field(2));
    if (fields_[0] == "letter-probability" && open_) {
      const auto value_of = [&](const std::string& key) {
        const std::size_t place = text_.find(" " + key + "=");
        const std::string_view rest =
            place == std::string::npos ? "" : Trimmed(std::string_view(text_).substr(place + key.size() + 2));
        return ParseNumber(rest.substr(0, rest.find_first_of(" \t"))).value_or(0);
      };
      in_matrix_ = true;
      stated_width_ = value_of("w");
      sites_ = value_of("nsites") > 0 ? value_of("nsites") : kMemeSites;
      return Ok();
    }
    in_matrix_ = in_matrix_ && (ParseNumber(fields_[0]) || static_cast<double>(rows_.size()) < stated_width_);
    return in_matrix_ ? AddRow(0, 0, fields_.size()) : Ok();
  }

  Status ReadTransfacLine() {
    const std::string_view tag = fields_[0];
    if (tag == "//") return EndMotif();
    const bool is_row = ParseWholeNumber(tag).has_value();
    if (!is_row && tag != "AC" && tag != "ID" && tag != "NA" && tag != "DE") return Ok();
    if (!open_ || (!rows_.empty() && (tag == "AC" || tag == "ID"))) RETURN_IF_ERROR(StartMotif("", ""));
    if (is_row)
      return AddRow(
          0, 1,
          fields_.size() == 6 && !ParseNumber(fields_[5]) ? 5 : fields_.size());  // it may end with a consensus letter
    if (open_->id.empty() || tag == "AC") {
      open_->name = std::exchange(open_->id, Field(1));
    } else if (tag != "DE") {
      open_->name = Field(1);
    }
    return Ok();
  }

  Status AddRow(char base, std::size_t first, std::size_t end) {
    if (rows_.size() == kMaxMotifWidth)
      return lines_.Fault("the motif is past the limit of {} positions", kMaxMotifWidth);
    MatrixRow& row = rows_.emplace_back(MatrixRow{lines_.number(), base, {}});
    for (std::size_t i = first; i < end; ++i) {
      const std::optional<double> number = ParseNumber(fields_[i]);
      if (!number) return lines_.Fault("{} is not a number; {}", Quoted(fields_[i]), ExpectedShape());
      row.numbers.push_back(*number);
    }
    return Ok();
  }

  [[nodiscard]] std::string_view ExpectedShape() const {
    return layout_ == MotifLayout::kPlain
               ? "expected 4 numbers (A, C, G, T) on each line, or 4 lines (A, C, G, T) of equal length"
               : "expected 4 numbers (A, C, G, T) on each line of the matrix";
  }

  [[nodiscard]] Status Misshapen(const MatrixRow& row) const {
    return At(LineOf(lines_.name(), row.line),
              BadInput("the line has {} numbers; {}", row.numbers.size(), ExpectedShape()));
  }

  [[nodiscard]] StatusOr<std::vector<MotifColumn>> LineByPosition() const {
    std::vector<MotifColumn> columns;
    for (const MatrixRow& row : rows_) {
      if (row.numbers.size() != 4) return Misshapen(row);
      std::ranges::copy(row.numbers, columns.emplace_back().begin());
    }
    return columns;
  }

  [[nodiscard]] StatusOr<std::vector<MotifColumn>> LineByBase() const {
    std::vector<MotifColumn> columns(rows_[0].numbers.size());
    std::set<std::size_t> bases;
    for (const MatrixRow& row : rows_) {
      if (row.numbers.size() != columns.size()) return Misshapen(row);
      const std::size_t base = row.base == 0 ? bases.size() % 4 : std::string_view("ACGT").find(row.base);
      bases.insert(base);
      for (std::size_t i = 0; i < columns.size(); ++i) columns[i][base] = row.numbers[i];
    }
    if (bases.size() == 4 && rows_.size() == 4) return columns;
    return At(LineOf(lines_.name(), rows_.back().line),
              BadInput("the matrix lacks a base or repeats one; {}", ExpectedShape()));
  }

  [[nodiscard]] StatusOr<std::vector<MotifColumn>> Columns() const {
    if (layout_ != MotifLayout::kPlain || rows_.empty()) return LineByPosition();
    const auto with_four = std::ranges::count_if(rows_, [](const MatrixRow& row) { return row.numbers.size() == 4; });
    if (rows_[0].base != 0 || (rows_.size() <= 4 && with_four <= 1 && rows_[0].numbers.size() > 4) ||
        (rows_.size() == 4 && with_four == 0))
      return LineByBase();
    ASSIGN_OR_RETURN(std::vector<MotifColumn> by_position, LineByPosition());
    if (rows_.size() != 4 || HasEqualSums(by_position)) return by_position;
    // Four by four reads either way, and each position has the same number of sites.
    ASSIGN_OR_RETURN(std::vector<MotifColumn> by_base, LineByBase());
    return HasEqualSums(by_base) ? by_base : by_position;
  }

  // Turns log-odds against equal bases, and probabilities, into counts. Files do not state the base of their
  // logarithms; it is the one that makes each position's odds sum to 4.
  void MakeCounts(std::vector<MotifColumn>& columns) const {
    constexpr double kTolerance = 0.05;
    const auto natural = Powers(std::numbers::e, columns);
    const auto binary = Powers(2, columns);
    const auto& odds = WorstSumError(natural, 4) < WorstSumError(binary, 4) ? natural : binary;
    if (layout_ == MotifLayout::kPlain && WorstSumError(odds, 4) < kTolerance) {
      columns = odds;
    } else if (WorstSumError(columns, 1) >= kTolerance) {
      return;
    }
    for (MotifColumn& column : columns) {
      column = Frequencies(column);
      for (double& share : column) share *= layout_ == MotifLayout::kMeme ? sites_ : kSmoothedSites;
    }
  }

  Status EndMotif() {
    if (!open_) return Ok();
    Motif motif = *std::exchange(open_, std::nullopt);
    if (layout_ == MotifLayout::kTransfac && rows_.empty() && motif.id.empty()) return Ok();
    ASSIGN_OR_RETURN(motif.counts, Columns());
    if (stated_width_ > 0 && stated_width_ != motif.width()) {
      return At(LineOf(lines_.name(), header_line_),
                BadInput("the matrix has {} lines; expected w= {} lines of 4 numbers", motif.width(), stated_width_));
    }
    MakeCounts(motif.counts);
    rows_.clear();
    stated_width_ = 0;
    in_matrix_ = false;
    return Keep(std::move(motif), header_line_);
  }

  Status Keep(StatusOr<Motif> motif, std::int64_t line) {
    if (motif.ok() && motif->id.empty()) motif->id = fmt::format("motif{}", motifs_.size() + 1);
    RETURN_IF_ERROR(At(LineOf(lines_.name(), line), motif.ok() ? CheckMotif(*motif) : motif.status()));
    if (motifs_.size() == kMaxMotifs) return lines_.Fault("the file is past the limit of {} motifs", kMaxMotifs);
    if (motif->name.empty()) motif->name = motif->id;
    // Ids head the columns of tables, so they must differ.
    const std::string id = motif->id;
    for (int copy = 2; !ids_.insert(motif->id).second; ++copy)
      motif->id = fmt::format("{}_{}", id, copy == 2 ? 2 : motifs_.size() + copy);
    motifs_.push_back(*std::move(motif));
    return Ok();
  }

  LineReader& lines_;
  std::string text_;  // the line, without brackets
  std::vector<std::string_view> fields_;
  MotifLayout layout_ = MotifLayout::kUnknown;
  std::optional<Motif> open_;
  std::int64_t header_line_ = 0;
  std::vector<MatrixRow> rows_;
  bool in_matrix_ = false;  // these three are MEME's
  double stated_width_ = 0;
  double sites_ = kMemeSites;
  std::vector<Motif> motifs_;
  std::set<std::string> ids_;
};

}  // namespace

StatusOr<std::vector<Motif>> ReadMotifs(LineReader& lines) { return MotifParser(lines).Run(); }

}  // namespace cistream
