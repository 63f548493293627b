#pragma once

#include <string>
#include <vector>

#include "base/task.h"
#include "motifs/contrast.h"

namespace cistream {

inline constexpr double kSignificantEvalue = 0.05;

struct DiscoveryOptions {
  int count = 20;
  bool only_significant = false;  // stop when three in a row fail on the held-out sequences, and leave those out
  int min_width = 6;
  int max_width = 20;
  std::vector<std::string> seeds;  // words to try as well, best first
};

struct DiscoveredMotif {
  Motif motif;

  TwoByTwo searched;  // sequences with a site, apart from those of earlier motifs
  TwoByTwo held_out;
  double evalue = 1;  // Fisher's test on the held-out sequences, times the motifs that were tested
};

// Finds motifs that mark the positives, best first and none similar to another. Each round refines the most enriched
// words into matrices, keeps the best and hides its sites, as STREME does (Bailey 2021). The search never sees
// `held_out`, which may be empty; so E-values are honest.
StatusOr<std::vector<DiscoveredMotif>> DiscoverMotifs(Contrast searched, Contrast held_out,
                                                      const DiscoveryOptions& options, Task& task);

}  // namespace cistream
