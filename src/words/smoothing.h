#pragma once

#include "words/kernel.h"

namespace cistream {

// Replaces each entry u of a table by the sum over v of c(mismatches(u, v)) table[v].
//
// Mismatches depend only on the XOR of two codes, so this is a convolution, which the Walsh-Hadamard transform turns
// into a product. `table` has 4^length entries and is aligned to 64 bytes.
void SmoothTable(const WordKernel& kernel, float* table);

}  // namespace cistream
