#include "formats/bed_reader.h"

#include <algorithm>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "base/text.h"
#include "formats/fields.h"

namespace cistream {
namespace {

using Fields = std::span<const std::string_view>;

constexpr std::size_t kMostTitleLines = 50;

bool IsBrowserLine(std::string_view line) {
  line = Trimmed(line);
  if (line.starts_with('"')) line.remove_prefix(1);
  const std::string_view word = line.substr(0, line.find_first_of(" \t,;"));
  return word == "track" || word == "browser" || word.starts_with('#');
}

bool IsEmptyRow(std::string_view line) { return line.find_first_not_of(" \t,;\"") == std::string_view::npos; }

// Whether columns 7 and up are BED's own (thickStart, thickEnd, colour, blocks) rather than a peak's statistics.
bool HasDrawingColumns(Fields columns, const BedRow& row) {
  if (columns.size() < 5) return false;
  const auto thick_start = ParseWholeNumber(columns[3]);
  const auto thick_end = ParseWholeNumber(columns[4]);
  if (!thick_start || !thick_end) return false;
  const bool has_blocks = columns.size() >= 9 && (columns[8] == "0" || columns[8].starts_with("0,"));
  return (row.start <= *thick_start && *thick_start <= *thick_end && *thick_end <= row.end) ||
         (*thick_start == 0 && *thick_end == 0 && has_blocks);
}

class BedParser {
 public:
  BedParser(LineReader& lines, const BedVisitor& visit) : lines_(lines), visit_(visit) {}

  Status Run() {
    while (lines_.NextWithData()) {
      const std::string_view line = lines_.line();
      if (IsBrowserLine(line) || IsEmptyRow(line)) continue;
      if (!in_table_) {
        RETURN_IF_ERROR(LookForTable(line));
        if (!in_table_) continue;
      }
      if (Parse(line)) {
        RETURN_IF_ERROR(visit_(row_));
      } else if (titles_.empty() || line != titles_.back().text) {  // joined files repeat their header
        return Explain(line, lines_.number());
      }
    }
    RETURN_IF_ERROR(lines_.status());
    return in_table_ || titles_.empty() ? Ok() : ExplainMissingTable();
  }

 private:
  struct Title {
    std::string text;
    std::int64_t number;
  };

  // Tries the separator that worked last, then the others.
  bool Parse(std::string_view line) {
    return ParseWith(line, separator_) ||
           std::ranges::any_of(kSeparators, [&](char separator) { return ParseWith(line, separator); });
  }

  bool ParseWith(std::string_view line, char separator) {
    SplitFields(line, separator, fields_);
    if (fields_.size() < first_column_ + 3) return false;
    const Fields columns = Fields(fields_).subspan(first_column_);
    const auto start = ParseWholeNumber(columns[1]);
    const auto end = ParseWholeNumber(columns[2]);
    if (!start || !end || columns[0].empty() || columns[0].find_first_of(" \t") != std::string_view::npos) return false;
    separator_ = separator;
    row_ = {.contig = columns[0], .start = *start, .end = *end, .line = lines_.number()};
    ReadOptionalColumns(columns.subspan(3), row_);
    return true;
  }

  // Takes `line` for the first row or for a title.
  Status LookForTable(std::string_view line) {
    first_column_ = titles_.empty() ? 0 : ColumnsBeforeContig(titles_.back().text, line);
    if (!Parse(line)) {
      titles_.push_back({std::string(line), lines_.number()});
      return titles_.size() > kMostTitleLines ? ExplainMissingTable() : Ok();
    }
    in_table_ = true;
    if (!titles_.empty() && CountsFromOne(titles_.back().text)) {
      return lines_.Fault(
          "the width column shows that this table counts from 1, as MACS's .xls and R's GRanges do; give "
          "the narrowPeak or BED file, or subtract 1 from each start");
    }
    // A faulty first row must not pass for a title.
    const std::size_t width = fields_.size();
    const std::string contig(row_.contig);
    for (const Title& title : titles_) {
      SplitFields(title.text, separator_, fields_);
      const auto is_number = [&](std::size_t column) {
        return first_column_ + column < fields_.size() && ParseNumber(fields_[first_column_ + column]).has_value();
      };
      const bool like_a_row = fields_.size() == width || separator_ == '\t' || fields_[0] == contig;
      if (like_a_row && (is_number(1) || is_number(2))) return Explain(title.text, title.number);
    }
    return Ok();
  }

  // Judges by the row just parsed.
  [[nodiscard]] bool CountsFromOne(std::string_view header) const {
    const std::string headings = Lowercase(header);
    return (headings.find("width") != std::string::npos || headings.find("length") != std::string::npos) &&
           row_.start >= 0 && row_.end >= row_.start &&
           ParseWholeNumber(row_.name).value_or(0) - 1 == row_.end - row_.start;
  }

  // R and pandas put row names before the table's own columns, under an empty heading or none.
  std::size_t ColumnsBeforeContig(std::string_view header, std::string_view first_row) {
    for (const char separator : kSeparators) {
      SplitFields(header, separator, fields_);
      const std::size_t headings = fields_.size();
      if (headings < 3) continue;
      const bool empty_heading = fields_[0].empty();
      SplitFields(first_row, separator, fields_);
      const bool has_row_name = fields_.size() >= 4 && ParseWholeNumber(fields_[3]) &&
                                (ParseWholeNumber(fields_[0]) || !ParseWholeNumber(fields_[1]));
      if (empty_heading || (has_row_name && fields_.size() == headings + 1)) return 1;
    }
    return 0;
  }

  // Blames the first line that is more than words.
  Status ExplainMissingTable() {
    const auto has_number = [](const Title& title) {
      return std::ranges::count_if(title.text, absl::ascii_isdigit) > 1;
    };
    const auto row = std::ranges::find_if(titles_, has_number);
    const Title& blamed = row == titles_.end() ? titles_.front() : *row;
    return Explain(blamed.text, blamed.number);
  }

  Status Explain(std::string_view line, std::int64_t number) {
    const std::string where = LineOf(lines_.name(), number);
    SplitFields(line, separator_, fields_);
    if (!in_table_ && fields_.size() < 3) SplitFields(line, ' ', fields_);
    if (fields_.size() >= first_column_ + 3) {
      const Fields columns = Fields(fields_).subspan(first_column_);
      if (columns[0].empty()) return At(where, BadInput("the contig is missing from the first column"));
      const bool start_is_bad = !ParseWholeNumber(columns[1]);
      return At(where, BadInput("the {} is {}, not a whole number; write contig, start and end, with all their digits",
                                start_is_bad ? "start" : "end", Quoted(columns[start_is_bad ? 1 : 2])));
    }
    return At(where, BadInput("{} is neither a row of BED (contig, start, end) nor the '>' line that starts FASTA",
                              Quoted(line)));
  }

  LineReader& lines_;
  const BedVisitor& visit_;
  std::vector<Title> titles_;
  std::vector<std::string_view> fields_;
  BedRow row_;
  char separator_ = '\t';
  std::size_t first_column_ = 0;
  bool in_table_ = false;
};

}  // namespace

void ReadOptionalColumns(std::span<const std::string_view> columns, BedRow& row) {
  if (!columns.empty() && columns[0] != ".") row.name = columns[0];
  if (columns.size() >= 2) row.strength = ParseNumber(columns[1]);
  if (columns.size() < 6 || HasDrawingColumns(columns, row)) return;
  if (const auto signal = ParseNumber(columns[3]); signal && *signal != -1) row.strength = signal;
  if (columns.size() < 7) return;
  const auto offset = ParseWholeNumber(columns[6]);
  if (offset && row.start >= 0 && row.end > row.start && *offset >= 0 && *offset < row.end - row.start) {
    row.summit = row.start + *offset;
  }
}

Status ReadBed(LineReader& lines, const BedVisitor& visit) { return BedParser(lines, visit).Run(); }

}  // namespace cistream
