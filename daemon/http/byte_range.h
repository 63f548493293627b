#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace cistream {

// Bytes [start, end) of a body.
struct ByteRange {
  std::uint64_t start = 0;
  std::uint64_t end = 0;

  bool operator==(const ByteRange&) const = default;
};

// What a Range header asks of a body of `size` bytes (RFC 9110, section 14): clamped to the body, and empty if it lies
// past the end. None if the header is to be ignored, being malformed or asking for several ranges.
std::optional<ByteRange> ParseRangeHeader(std::string_view header, std::uint64_t size);

}  // namespace cistream
