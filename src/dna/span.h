#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <span>

namespace cistream {

// Positions [start, end): 0-based, on the forward strand.
struct Span {
  std::int64_t start = 0;
  std::int64_t end = 0;

  [[nodiscard]] std::int64_t length() const { return end - start; }
  [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(end - start); }
  auto operator<=>(const Span&) const = default;
};

// A span of the contig with this index in a genome.
struct Locus {
  std::int32_t contig = 0;
  Span span;

  auto operator<=>(const Locus&) const = default;
};

template <typename T>
std::span<T> Slice(std::span<T> items, Span span) {
  return items.subspan(static_cast<std::size_t>(span.start), span.size());
}

}  // namespace cistream
