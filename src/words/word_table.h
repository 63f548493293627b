#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "base/large_array.h"
#include "dna/bases.h"
#include "words/kernel.h"
#include "words/word_code.h"

namespace cistream {

struct WeightedSequence {
  Bases bases;
  double weight = 0;
};

// Starts loading a sequence that is wanted soon. A working set's lie far apart, where the processor cannot guess them.
inline void Prefetch(Bases bases) {
  for (std::size_t i = 0; i < std::min<std::size_t>(bases.size(), 512); i += 64) __builtin_prefetch(&bases[i]);
}

// How words are added up. 32-bit sums are faster, but lose digits on words that occur thousands of times.
enum class Summing : std::uint8_t { kFast, kExact };

// A weight for each word, which stands for a weighted sum of sequences in the kernel's feature space: after
// Assign(terms), Sum(x) is the sum over the terms of weight * G(x, sequence), with G the kernel before normalising.
// That takes time in proportion to the bases involved, and no kernel matrix.
class WordTable {
 public:
  // All weights are 0.
  explicit WordTable(const WordKernel& kernel);

  [[nodiscard]] const WordKernel& kernel() const { return kernel_; }

  // By canonical code, with the spare entry for NoWord.
  [[nodiscard]] std::span<const float> weights() const { return {weights_.data(), weights_.size()}; }
  void Set(WordCode canonical, float weight) { weights_[canonical] = weight; }

  // The result does not depend on the number of threads.
  void Assign(std::span<const WeightedSequence> terms, Summing summing);

  [[nodiscard]] double Sum(Bases bases) const;

 private:
  WordKernel kernel_;
  LargeArray<float> weights_;
};

}  // namespace cistream
