#pragma once

#include <span>

#include "dna/span.h"
#include "words/kernel.h"
#include "words/word_code.h"

namespace cistream {

// Writes G(x, x) for each range x of words, by comparing all its pairs of words. Ranges that overlap share the pairs
// that they have in common. Neither the starts nor the ends of `ranges` may decrease.
//
// `codes` is padded. `position_weights` gives p for each word, or is empty for all 1. Not for the spectrum.
void SumWordPairs(const WordKernel& kernel, std::span<const WordCode> codes, std::span<const float> position_weights,
                  std::span<const Span> ranges, double* sums);

}  // namespace cistream
