#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "dna/bases.h"

namespace cistream {

// DNA made ready for any number of motifs to scan.
class ScanText {
 public:
  // `bases` must outlive this.
  explicit ScanText(Bases bases);

  [[nodiscard]] Bases bases() const { return bases_; }

  // At each position, 4 * its base + the next; padded.
  [[nodiscard]] const std::uint8_t* pairs() const { return pairs_.data(); }

  // Calls visit(part) for each maximal part of `span` that has no unknown base.
  template <typename Visit>
  void ForEachKnownPart(Span span, const Visit& visit) const {
    for (auto run = FirstRunAfter(span.start); span.start < span.end; ++run) {
      const Span gap = run == unknown_.end() ? Span{span.end, span.end} : *run;
      if (gap.start > span.start) visit(Span{span.start, std::min(gap.start, span.end)});
      if (gap.end >= span.end) break;
      span.start = gap.end;
    }
  }

 private:
  [[nodiscard]] std::vector<Span>::const_iterator FirstRunAfter(std::int64_t position) const;

  Bases bases_;
  std::vector<std::uint8_t> pairs_;
  std::vector<Span> unknown_;
};

// For two neighbouring positions of a motif: what each pair of bases loses against the best pair, on each strand.
// Losses are rounded down to bytes, so their sum never exceeds a site's true loss.
struct PairLosses {
  std::array<std::uint8_t, 16> forward;
  std::array<std::uint8_t, 16> reverse;
};

inline constexpr std::size_t kMostFilteredSites = 4096;

// Sums the losses of the `count` sites that start at `pairs`, up to 255, and writes the offsets of the promising ones:
// those that on either strand lose at most `surely`, or at most `perhaps` and within rounding of the least loss of all.
// Returns how many there are.
std::size_t FilterSites(std::span<const PairLosses> losses, const std::uint8_t* pairs, std::size_t count, int surely,
                        int perhaps, std::uint16_t* offsets);

}  // namespace cistream
