#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <random>
#include <utility>

#include "absl/numeric/int128.h"

namespace cistream {

// Seeded draws that are the same with every standard library, which <random>'s distributions are not.
class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  // Uniform on [0, bound).
  template <typename Integer>
  Integer Below(Integer bound) {
    return static_cast<Integer>(absl::Uint128High64(absl::uint128(engine_()) * static_cast<std::uint64_t>(bound)));
  }

  template <typename Range>
  void Shuffle(Range&& items) {
    for (std::size_t i = std::size(items); i > 1; --i) std::swap(items[i - 1], items[Below(i)]);
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace cistream
