#include "words/word_svm.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/parallel.h"
#include "learn/kernel_svm.h"
#include "words/span_sums.h"

namespace cistream {
namespace {

constexpr std::size_t kSequencesPerPiece = 128;

// The sequences, each with 1 / norm as its weight; or 0 where a truncated kernel leaves it no positive norm.
StatusOr<std::vector<WeightedSequence>> Normalise(const WordKernel& kernel, std::span<const Bases> sequences,
                                                  const Task& task) {
  std::vector<WeightedSequence> units(sequences.size());
  ParallelFor(units.size(), kSequencesPerPiece, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end && !task.Cancelled(); ++i) {
      const double self =
          MeasureSpans(kernel, nullptr, sequences[i], std::array{Span{0, std::ssize(sequences[i])}})[0].self;
      units[i] = {sequences[i], self > 0 ? 1 / std::sqrt(self) : 0};
    }
  });
  RETURN_IF_ERROR(task.Check());
  return units;
}

std::vector<WeightedSequence> Combine(std::span<const WeightedSequence> units, Rows rows,
                                      std::span<const double> values) {
  std::vector<WeightedSequence> terms;
  terms.reserve(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (values[i] != 0) terms.push_back({units[rows[i]].bases, units[rows[i]].weight * values[i]});
  }
  return terms;
}

class TableProduct : public KernelProduct {
 public:
  TableProduct(const WordKernel& kernel, std::span<const WeightedSequence> units) : table_(kernel), units_(units) {}

  void Multiply(Rows rows, std::span<const double> values, bool exact, std::span<double> out) override {
    table_.Assign(Combine(units_, rows, values), exact ? Summing::kExact : Summing::kFast);
    ParallelFor(rows.size(), kSequencesPerPiece, [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) {
        if (i + 2 < end) Prefetch(units_[rows[i + 2]].bases);
        out[i] = units_[rows[i]].weight * table_.Sum(units_[rows[i]].bases);
      }
    });
  }

 private:
  WordTable table_;
  std::span<const WeightedSequence> units_;
};

}  // namespace

StatusOr<WordSvm> TrainWordSvm(const WordKernel& kernel, std::span<const Bases> sequences,
                               std::span<const double> signed_costs, Task& task) {
  ASSIGN_OR_RETURN(const std::vector<WeightedSequence> units, Normalise(kernel, sequences, task));
  TableProduct product(kernel, units);
  ASSIGN_OR_RETURN(const SvmSolution solution, SolveKernelSvm(product, signed_costs, task));
  if (solution.violation >= kLooseSvmTolerance) {
    task.Warn("the SVM was stopped short of its optimum; a lower --cost converges sooner");
  }
  WordSvm svm = {.bias = solution.bias};
  for (std::size_t i = 0; i < units.size(); ++i) {
    const double weight = units[i].weight * solution.coefficients[i];
    if (weight != 0) svm.support.push_back({units[i].bases, weight});
  }

  return svm;
}

}  // namespace cistream
