#pragma once

#include <google/protobuf/message.h>

#include <concepts>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/atomic_file.h"

namespace cistream {

// Standard output, or a file that appears only on Commit.
class Output {
 public:
  // An empty path and "-" mean standard output.
  static StatusOr<Output> Open(const std::string& path);

  [[nodiscard]] bool is_standard() const { return !file_; }

  Status Write(std::string_view bytes);
  Status Commit() { return file_ ? file_->Commit() : Ok(); }

 private:
  Output() = default;

  std::optional<AtomicFile> file_;
};

// Fails if an output would overwrite an input or another output. Empty paths are ignored.
Status CheckDistinct(const std::vector<std::string>& outputs, const std::vector<std::string>& inputs);

enum class TableStyle : std::uint8_t { kWithHeader, kBare, kJson };

// Writes rows as TSV, or as {"rows": [...]}. NaN is NA, or null.
class Table {
 public:
  static StatusOr<Table> Open(const std::string& path, TableStyle style, std::vector<std::string> columns);

  // With a column for each field of a message.
  static StatusOr<Table> Open(const std::string& path, TableStyle style, const google::protobuf::Descriptor& row_type);

  template <typename Messages>
  Status WriteMessages(const Messages& rows) {
    for (const google::protobuf::Message& row : rows) AddRow(row);
    return Flush();
  }

  // One text or number for each column; or a span of floats or a message for several. A double, which is for p-values,
  // gets six digits.
  template <typename... Cells>
  void AddRow(const Cells&... cells) {
    StartRow();
    (AddCell(cells), ...);
    buffer_ += style_ == TableStyle::kJson ? '}' : '\n';
  }

  // Writes out the rows so far.
  Status Flush();

  Status Commit();

 private:
  Table(Output output, TableStyle style, std::vector<std::string> columns);

  void StartRow();
  void StartCell();
  void AddCell(std::string_view text);
  void AddCell(float number);
  void AddCell(double number);
  void AddCell(std::int64_t number);
  void AddCell(std::span<const float> numbers);
  void AddCell(const google::protobuf::Message& fields);

  Output output_;
  TableStyle style_;
  std::vector<std::string> columns_;
  std::string buffer_;
  std::size_t column_ = 0;
  bool has_rows_ = false;
};

// A message as one JSON object, or as a table of `key` and `value` in which nested keys are joined by dots.
std::string FormatSummary(const google::protobuf::Message& message, bool json);

// Writes that to a path as for Output::Open.
Status PrintSummary(const google::protobuf::Message& message, bool json, const std::string& path = "");

}  // namespace cistream
