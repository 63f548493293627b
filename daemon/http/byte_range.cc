#include "http/byte_range.h"

#include <algorithm>
#include <charconv>
#include <limits>

#include "base/text.h"

namespace cistream {
namespace {

constexpr std::uint64_t kFar = std::numeric_limits<std::uint64_t>::max() - 1;

std::optional<std::uint64_t> ParseOffset(std::string_view digits) {
  if (digits.empty() || digits.find_first_not_of("0123456789") != std::string_view::npos) return std::nullopt;
  std::uint64_t offset = kFar;  // which it stays on overflow
  std::from_chars(digits.data(), digits.data() + digits.size(), offset);
  return std::min(offset, kFar);
}

}  // namespace

std::optional<ByteRange> ParseRangeHeader(std::string_view header, std::uint64_t size) {
  constexpr std::string_view kUnit = "bytes=";
  const std::size_t dash = header.find('-');
  if (Lowercase(header.substr(0, kUnit.size())) != kUnit || dash == std::string_view::npos) return std::nullopt;
  const std::string_view first_text = Trimmed(header.substr(kUnit.size(), dash - kUnit.size()));
  const std::string_view last_text = Trimmed(header.substr(dash + 1));
  const std::optional<std::uint64_t> first = ParseOffset(first_text);
  const std::optional<std::uint64_t> last = last_text.empty() && first ? kFar : ParseOffset(last_text);
  if (first_text.empty() && last) return ByteRange{size - std::min(size, *last), size};
  if (!first || !last || *last < *first) return std::nullopt;
  return ByteRange{std::min(size, *first), std::min(size, *last + 1)};
}

}  // namespace cistream
