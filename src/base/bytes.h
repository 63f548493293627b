#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

namespace cistream {

static_assert(std::endian::native == std::endian::little, "file formats are written in the machine's byte order");

// For laying out binary formats.
using U8 = std::uint8_t;
using U16 = std::uint16_t;
using U32 = std::uint32_t;
using U64 = std::uint64_t;

template <typename T>
std::string_view AsBytes(std::span<const T> items) {
  return {reinterpret_cast<const char*>(items.data()), items.size_bytes()};
}

// Appends each value's little-endian bytes.
template <typename... Values>
void AppendBytes(std::string& out, const Values&... values) {
  static_assert((std::is_trivially_copyable_v<Values> && ...));
  (out.append(reinterpret_cast<const char*>(&values), sizeof(values)), ...);
}

// The value at `offset`, which need not be aligned but must lie within `bytes`.
template <typename T>
T LoadBytes(std::string_view bytes, std::size_t offset) {
  T value;
  std::memcpy(&value, bytes.data() + offset, sizeof(T));
  return value;
}

// The number that a binary file starts with; 0 if it is too short.
inline std::uint32_t MagicOf(std::string_view start) {
  return start.size() < 4 ? 0 : LoadBytes<std::uint32_t>(start, 0);
}

}  // namespace cistream
