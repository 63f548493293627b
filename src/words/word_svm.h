#pragma once

#include <span>
#include <vector>

#include "base/status.h"
#include "base/task.h"
#include "dna/bases.h"
#include "words/word_table.h"

namespace cistream {

// A sequence x scores bias + (the sum over the support of weight * G(x, sequence)) / norm(x).
struct WordSvm {
  std::vector<WeightedSequence> support;  // views of the training sequences
  double bias = 0;
};

// `signed_costs` gives each sequence's label and the cost of an error on it (see learn/kernel_svm.h). The result does
// not depend on the number of threads.
StatusOr<WordSvm> TrainWordSvm(const WordKernel& kernel, std::span<const Bases> sequences,
                               std::span<const double> signed_costs, Task& task);

}  // namespace cistream
