#pragma once

#include <array>

#include <vector>

#include "base/task.h"
#include "motifs/contrast.h"

namespace cistream {

// Some measure of sites, taken in each class.
struct ComparedSamples {
  std::size_t first = 0;  // motifs
  std::size_t second = 0;
  std::array<std::vector<double>, 2> values;  // by label
  KsResult test;
  double qvalue = 1;
};

// For each pair of motifs, and each motif with itself: the fewest bases between two sites that do not overlap, in each
// sequence that has such a pair (Lee et al. 2011). By p-value.
StatusOr<std::vector<ComparedSamples>> CompareSpacings(const Contrast& contrast, std::span<const WeightMatrix> matrices,
                                                       const Task& task);

// For each motif: where the middle of its best site lies, from 0 to 1, in each sequence that has a site. By p-value.
StatusOr<std::vector<ComparedSamples>> ComparePositions(const Contrast& contrast,
                                                        std::span<const WeightMatrix> matrices, const Task& task);

}  // namespace cistream
