#pragma once

#include <vector>

#include "base/random.h"
#include "dna/bases.h"

namespace cistream {

// A sequence drawn uniformly from those with the same first base and the same count of each pair of neighbours
// (Altschul and Erickson 1985). Unknown is a fifth letter, and case is dropped.
std::vector<Base> ShuffleDinucleotides(Bases bases, Random& random);

}  // namespace cistream
