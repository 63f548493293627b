#include "formats/line_reader.h"

#include <cstring>

#include "base/text.h"

namespace cistream {

std::string LineOf(std::string_view file, std::int64_t line) {
  if (line == 0) return std::string(file);
  return fmt::format("{}{}line {}", file, file.empty() ? "" : ", ", line);
}

StatusOr<LineReader> LineReader::Open(const std::string& path) {
  ASSIGN_OR_RETURN(InputFile file, InputFile::Open(path));
  return LineReader(std::move(file));
}

// Moves the unread bytes to the front and reads more, turning CR and CRLF into LF.
Status LineReader::Refill() {
  buffer_.resize(2 * kLongestLine);
  filled_ -= next_;
  std::memmove(buffer_.data(), buffer_.data() + next_, filled_);
  next_ = 0;
  char* const fresh = buffer_.data() + filled_;
  ASSIGN_OR_RETURN(const std::size_t got, file_.Read(fresh, kLongestLine));
  at_end_ = got < kLongestLine;
  if (std::memchr(fresh, '\0', got) != nullptr) {
    return BadInput(
        "{}: the file has NUL bytes, so it is not plain text; if it is UTF-16 or a spreadsheet, save it as UTF-8 text",
        name());
  }
  if (!after_return_ && std::memchr(fresh, '\r', got) == nullptr) {
    filled_ += got;
    return Ok();
  }
  for (const char byte : std::string_view(fresh, got)) {
    if (byte != '\n' || !after_return_) buffer_[filled_++] = byte == '\r' ? '\n' : byte;
    after_return_ = byte == '\r';
  }
  return Ok();
}

bool LineReader::Next() {
  if (std::exchange(held_, false)) return true;
  while (status_.ok()) {
    const std::string_view unread(buffer_.data() + next_, filled_ - next_);
    const std::size_t ending = unread.find('\n');
    if (ending == std::string_view::npos && !at_end_ && unread.size() < kLongestLine) {
      status_ = Refill();
      continue;
    }
    if (unread.empty()) return false;
    starts_line_ = ends_line_;
    ends_line_ = ending != std::string_view::npos || at_end_;
    number_ += starts_line_ ? 1 : 0;
    line_start_ = next_;
    line_size_ = std::min(ending, unread.size());
    next_ = std::min(filled_, next_ + line_size_ + 1);
    // Joined files have a mark on later lines too.
    if (constexpr std::string_view kMark = "\xEF\xBB\xBF"; line().starts_with(kMark)) {
      line_start_ += kMark.size();
      line_size_ -= kMark.size();
    }
    return true;
  }
  return false;
}

bool LineReader::NextWithData() {
  while (Next()) {
    if (!ends_line_) {
      status_ = Fault("the line is past the limit of {} bytes", kLongestLine);
      return false;
    }
    const std::string_view text = Trimmed(line());
    if (!text.empty() && !text.starts_with('#')) return true;
  }
  return false;
}

}  // namespace cistream
