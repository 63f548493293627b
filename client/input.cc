#include "input.h"

#include "absl/strings/ascii.h"
#include "base/text.h"
#include "formats/record_file.h"

namespace cistream {
namespace {

// Contigs are named like chr1 or KI270728.1, and files like peaks.bed or data/peaks.
bool LooksLikePath(std::string_view argument) {
  const std::size_t dot = argument.rfind('.');
  const bool has_extension =
      dot != std::string_view::npos && argument.size() > dot + 1 && absl::ascii_isalpha(argument[dot + 1]);
  return argument.find('/') != std::string_view::npos ||
         (has_extension && argument.find(':') == std::string_view::npos);
}

class Batcher {
 public:
  Batcher(std::string file, const std::function<Status(v1::Records&)>& send) : file_(std::move(file)), send_(send) {}

  Status Add(const FastaPiece& piece) {
    v1::Record& record = NewRecord(piece.name, piece.line);
    record.set_sequence(piece.letters.data(), piece.letters.size());
    record.set_continues(!piece.is_last);
    return Added(piece.name.size() + piece.letters.size());
  }

  Status Add(const BedRow& row) {
    v1::Record& record = NewRecord(row.name, row.line);
    v1::Region& region = *record.mutable_region();
    region.set_contig(ValidUtf8(row.contig));
    region.set_start(row.start);
    region.set_end(row.end);
    if (row.summit) record.set_summit(*row.summit);
    if (row.strength) record.set_strength(*row.strength);
    return Added(row.name.size() + 3 * row.contig.size());  // an error would quote the contig
  }

  [[nodiscard]] bool empty() const { return empty_; }

  Status Send() {
    batch_.set_file(file_);
    RETURN_IF_ERROR(send_(batch_));
    batch_.Clear();
    bytes_ = 0;
    return Ok();
  }

 private:
  static constexpr int kRecordsPerBatch = 4096;
  static constexpr std::size_t kBytesPerBatch = 1 << 20;

  v1::Record& NewRecord(std::string_view name, std::int64_t line) {
    v1::Record& record = *batch_.add_records();
    record.set_name(ValidUtf8(name));
    record.set_line(line);
    empty_ = false;
    return record;
  }

  Status Added(std::size_t bytes) {
    bytes_ += bytes;
    return batch_.records_size() < kRecordsPerBatch && bytes_ < kBytesPerBatch ? Ok() : Send();
  }

  std::string file_;
  const std::function<Status(v1::Records&)>& send_;
  v1::Records batch_;
  std::size_t bytes_ = 0;
  bool empty_ = true;
};

}  // namespace

StatusOr<Input> Input::Open(const std::string& argument, bool may_be_empty) {
  Input input;
  input.may_be_empty_ = may_be_empty;
  if (argument.empty()) return input;
  StatusOr<InputFile> file = InputFile::Open(argument);
  if (std::error_code ignored; file.ok()) {
    input.file_ = *std::move(file);
  } else if (LooksLikePath(argument) || std::filesystem::is_regular_file(argument, ignored)) {
    return file.status();
  } else {
    ASSIGN_OR_RETURN(input.region_, ParseTypedRegion(argument));
  }
  return input;
}

Status Input::Read(const std::function<Status(v1::Records&)>& send) {
  if (region_) {
    v1::Records batch;
    if (!region_->end) batch.set_file(Quoted(region_->contig) + " is no file, so it was taken for a contig");
    v1::Region& region = *batch.add_records()->mutable_region();
    region.set_contig(ValidUtf8(region_->contig));
    region.set_start(region_->start);
    if (region_->end) region.set_end(*region_->end);
    return send(batch);
  }
  if (!file_) return Ok();
  const std::string name = ValidUtf8(file_->name());
  Batcher batcher(name, send);
  const auto add = [&](const auto& item) { return batcher.Add(item); };
  RETURN_IF_ERROR(ReadRecordFile(*std::move(file_), add, add));
  return batcher.empty() && !may_be_empty_ ? BadInput("{}: there are no records", name) : batcher.Send();
}

}  // namespace cistream
