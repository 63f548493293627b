#include "formats/indexed_fasta.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <mutex>
#include <optional>
#include <vector>

#include "base/text.h"
#include "formats/fields.h"
#include "formats/line_reader.h"

namespace cistream {
namespace {

// Where a contig's letters are in the uncompressed file.
struct FastaLayout {
  std::int64_t offset = 0;
  std::int64_t line_letters = 0;
  std::int64_t line_bytes = 0;

  [[nodiscard]] std::int64_t OffsetOf(std::int64_t position) const {
    return offset + position / line_letters * line_bytes + position % line_letters;
  }
};

class IndexedFasta : public Genome {
 public:
  IndexedFasta(ContigList contigs, std::vector<FastaLayout> layouts, std::string path)
      : Genome(std::move(contigs)), layouts_(std::move(layouts)), path_(std::move(path)) {}

  using Genome::Read;
  Status Read(Locus locus, Base* out) const override {
    constexpr std::int64_t kPiece = 1 << 20;
    for (std::int64_t start = locus.span.start; start < locus.span.end; start += kPiece) {
      RETURN_IF_ERROR(ReadPiece({locus.contig, {start, std::min(locus.span.end, start + kPiece)}},
                                out + (start - locus.span.start)));
    }
    return Ok();
  }

  // An index left over from an earlier file shows at the last contig, which must have its header before it and nothing
  // after it.
  [[nodiscard]] bool FitsFile() const {
    constexpr std::int64_t kLook = 4096;
    const FastaLayout& layout = layouts_.back();
    const Contig& contig = contigs()[contigs().size() - 1];
    const std::int64_t end = layout.OffsetOf(contig.length - 1);
    const auto head = ReadBytes({std::max<std::int64_t>(0, layout.offset - kLook), layout.offset});
    const auto tail = ReadBytes({end, end + kLook});
    if (!head.ok() || !tail.ok() || !head->ends_with('\n') || tail->empty()) return false;
    const std::string_view lines = Trimmed(*head);
    const std::string_view header = lines.substr(lines.rfind('\n') + 1);
    return header.substr(0, header.find_first_of(" \t")) == ">" + contig.name && Trimmed(*tail).size() == 1 &&
           (*tail)[0] > ' ';
  }

 private:
  Status ReadPiece(Locus locus, Base* out) const {
    const FastaLayout& layout = layouts_[static_cast<std::size_t>(locus.contig)];
    const Span bytes = {layout.OffsetOf(locus.span.start), layout.OffsetOf(locus.span.end - 1) + 1};
    ASSIGN_OR_RETURN(std::string text, ReadBytes(bytes));
    bool fits = text.size() == bytes.size();
    const auto ending = static_cast<std::size_t>(layout.line_bytes - layout.line_letters);
    auto letters = static_cast<std::size_t>(layout.line_letters - locus.span.start % layout.line_letters);
    for (std::size_t from = letters + ending; fits && from < text.size(); from += layout.line_bytes) {
      const std::size_t count = std::min<std::size_t>(layout.line_letters, text.size() - from);
      fits = text[from - 1] == '\n';
      std::memmove(&text[letters], &text[from], count);
      letters += count;
    }
    text.resize(locus.span.size());
    if (!fits || text.find('\n') != std::string::npos) {
      return BadInput("{0}.fai does not describe {0}; delete it, or run samtools faidx again", path_);
    }
    EncodeBases(text, out);
    return Ok();
  }

  // Fewer at the end of the file.
  StatusOr<std::string> ReadBytes(Span bytes) const {
    constexpr std::int64_t kScatteredRead = 1 << 17;  // longer ones come from scans, which never return to a block
    ASSIGN_OR_RETURN(InputFile file, Borrow());
    RETURN_IF_ERROR(file.Seek(bytes.start, bytes.length() < kScatteredRead));
    std::string text(bytes.size(), '\0');
    ASSIGN_OR_RETURN(const std::size_t got, file.Read(text.data(), text.size()));
    text.resize(got);
    const std::scoped_lock lock(mutex_);
    idle_files_.push_back(std::move(file));
    return text;
  }

  // An open file has one position, so each reading thread needs its own.
  StatusOr<InputFile> Borrow() const {
    if (const std::scoped_lock lock(mutex_); !idle_files_.empty()) {
      InputFile file = std::move(idle_files_.back());
      idle_files_.pop_back();
      return file;
    }
    ASSIGN_OR_RETURN(InputFile file, InputFile::Open(path_));
    if (!file.EnableSeeking()) return BadInput("{} has no .gzi index", path_);
    return file;
  }

  std::vector<FastaLayout> layouts_;
  std::string path_;
  mutable std::mutex mutex_;
  mutable std::vector<InputFile> idle_files_;
};

}  // namespace

std::unique_ptr<Genome> OpenIndexedFasta(const std::string& path) {
  StatusOr<LineReader> index = LineReader::Open(path + ".fai");
  if (!index.ok()) return nullptr;
  ContigList contigs;
  std::vector<FastaLayout> layouts;
  std::vector<std::string_view> fields;
  while (index->Next()) {
    SplitFields(index->line(), '\t', fields);
    if (fields.size() != 5) return nullptr;
    std::array<std::int64_t, 4> numbers{};
    for (std::size_t i = 0; i < numbers.size(); ++i) numbers[i] = ParseWholeNumber(fields[i + 1]).value_or(0);
    const auto [length, offset, line_letters, line_bytes] = numbers;
    const bool sound = std::ranges::min(numbers) > 0 && offset <= 2 * kMaxGenomeLength && line_bytes > line_letters &&
                       line_bytes - line_letters <= 2;
    if (!sound || !contigs.Add({std::string(fields[0]), length}).ok()) return nullptr;
    layouts.push_back({offset, line_letters, line_bytes});
  }
  if (!index->status().ok() || layouts.empty()) return nullptr;
  auto genome = std::make_unique<IndexedFasta>(std::move(contigs), std::move(layouts), path);
  return genome->FitsFile() ? std::move(genome) : nullptr;
}

}  // namespace cistream
