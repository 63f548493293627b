#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/status.h"
#include "formats/input_file.h"

namespace cistream {

// "peaks.bed, line 7"; only the file if the line is 0.
std::string LineOf(std::string_view file, std::int64_t line);

// Reads text with any line ending and with or without a UTF-8 byte-order mark, in bounded memory.
class LineReader {
 public:
  // A longer line arrives in pieces.
  static constexpr std::size_t kLongestLine = 1 << 18;

  explicit LineReader(InputFile file) : file_(std::move(file)) {}
  static StatusOr<LineReader> Open(const std::string& path);

  // Moves to the next line or piece. False at the end, or on an error: see status().
  bool Next();

  // Like Next, but skips blank lines and those that start with '#', and fails on a line that is too long.
  bool NextWithData();

  // Makes the next move stay where it is.
  void Hold() { held_ = true; }

  // Without its ending. Valid until the next move.
  [[nodiscard]] std::string_view line() const { return std::string_view(buffer_).substr(line_start_, line_size_); }
  [[nodiscard]] bool starts_line() const { return starts_line_; }
  [[nodiscard]] bool ends_line() const { return ends_line_; }
  [[nodiscard]] std::int64_t number() const { return number_; }  // from 1
  [[nodiscard]] const std::string& name() const { return file_.name(); }
  [[nodiscard]] const Status& status() const { return status_; }

  // Bad input, located at the current line.
  template <typename... Args>
  [[nodiscard]] Status Fault(fmt::format_string<Args...> format, Args&&... args) const {
    return At(LineOf(name(), number_), BadInput(format, std::forward<Args>(args)...));
  }

 private:
  Status Refill();

  InputFile file_;
  std::string buffer_;
  std::size_t filled_ = 0;
  std::size_t next_ = 0;
  std::size_t line_start_ = 0;
  std::size_t line_size_ = 0;
  std::int64_t number_ = 0;
  bool starts_line_ = true;
  bool ends_line_ = true;
  bool held_ = false;
  bool at_end_ = false;
  bool after_return_ = false;  // the last byte read was a carriage return
  Status status_;
};

}  // namespace cistream
