#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/task.h"
#include "dna/genome.h"
#include "dna/locus_set.h"

namespace cistream {

// How many negatives positive number `index` gets, so that the whole has `ratio` per positive.
std::int64_t NegativesFor(std::size_t index, double ratio);

struct NegativeSettings {
  double ratio = 1;
  bool match_repeats = true;  // false if the positives' letter case is not the genome's
  std::uint64_t seed = 1;
};

// Draws regions from all over the genome, each with the length of a positive and close to its GC and repeat fractions.
// None has an unknown base or overlaps `avoid`. Where matches run out it settles for looser ones, then for ones that
// overlap each other, and warns of overlaps and of any that are still missing. The result is sorted.
StatusOr<std::vector<Locus>> DrawNegatives(std::span<const Bases> positives, const Genome& genome,
                                           const LocusSet& avoid, const NegativeSettings& settings, Task& task);

}  // namespace cistream
