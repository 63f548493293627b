#pragma once

#include <span>
#include <vector>

#include "base/task.h"
#include "dna/bases.h"
#include "words/word_table.h"

namespace cistream {

// What a word model needs to know of a sequence x.
struct SpanSums {
  double self = 0;   // G(x, x), the square of the norm; 0 if x has no word
  double table = 0;  // WordTable::Sum(x)
};

// Measures each span of `bases`. Consecutive spans that overlap share their work, as long as their starts and ends do
// not go backwards. `table` may be null, if only the norms are wanted. Stops short if `task` is cancelled.
std::vector<SpanSums> MeasureSpans(const WordKernel& kernel, const WordTable* table, Bases bases,
                                   std::span<const Span> spans, const Task& task = Task());

}  // namespace cistream
