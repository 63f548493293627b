#pragma once

#include <utility>
#include <vector>

#include "base/task.h"
#include "motifs/contrast.h"

namespace cistream {

// Motifs that mark the positives together: a sequence has the module if each one's best site reaches its threshold.
struct Module {
  std::vector<std::pair<std::size_t, std::int32_t>> members;  // motifs, with thresholds
  TwoByTwo searched;
  TwoByTwo held_out;
};

// The best `count` pairs and as many triples, by their error on `searched`. Members are among the 40 best motifs that
// are not similar to a better one, and triples extend the best pairs (Smith et al. 2006).
StatusOr<std::vector<Module>> FindModules(const Contrast& searched, const Contrast& held_out,
                                          std::span<const Motif> motifs, std::span<const WeightMatrix> matrices,
                                          std::size_t count, Task& task);

}  // namespace cistream
