#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/task.h"
#include "motifs/contrast.h"

namespace cistream {

struct Enrichment {
  std::size_t motif = 0;  // its index; or a word's code
  TwoByTwo table;         // of the sequences that have a site
  double pvalue = 1;      // Fisher's, two-sided
  double qvalue = 1;
  Threshold best;  // the threshold on best scores with the least balanced error, in either direction
};

// One for each motif, or each word of `length` that occurs, by p-value.
StatusOr<std::vector<Enrichment>> EnrichMotifs(const Contrast& contrast, std::span<const WeightMatrix> matrices,
                                               Task& task);
std::vector<Enrichment> EnrichWords(const Contrast& contrast, int length);

}  // namespace cistream
