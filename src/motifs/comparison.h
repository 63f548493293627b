#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "formats/motif_file.h"

namespace cistream {

// A motif's base frequencies less a quarter, on both strands.
struct MotifShape {
  using Column = std::array<float, 4>;

  explicit MotifShape(const Motif& motif);

  [[nodiscard]] int width() const { return static_cast<int>(strands[0].size()); }

  std::array<std::vector<Column>, 2> strands;
  float norm = 0;
};

// Whether two motifs would bind much the same sites: whether, at their best alignment, they correlate by 0.75 or more.
// Positions that only one has count against that, as far as they are informative.
bool AreSimilar(const MotifShape& first, const MotifShape& second);

// For each motif in `order`, which is best first: the first one that it is similar to and that leads a group, or
// itself.
std::vector<std::size_t> GroupSimilar(std::span<const Motif> motifs, std::span<const std::size_t> order);

struct MotifMatch {
  std::size_t target = 0;
  int offset = 0;  // of the query's first position, on the target's strand that matches
  bool reverse = false;
  int overlap = 0;
  double pvalue = 1;
  double qvalue = 1;
};

// Searches a library as Tomtom does (Gupta et al. 2007, with the complete scores of Tanaka et al. 2011). Immutable.
class MotifMatcher {
 public:
  explicit MotifMatcher(std::span<const Motif> library);

  // The best alignment with each target, best first. The q-values are over the library.
  [[nodiscard]] std::vector<MotifMatch> Match(const Motif& query) const;

 private:
  std::vector<MotifShape> targets_;
  std::vector<MotifShape::Column> columns_;  // the targets' in order, each strand in turn; then some typical ones
};

}  // namespace cistream
