#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/status.h"

namespace cistream {

inline constexpr int kMinWordLength = 3;
inline constexpr int kMaxWordLength = 12;

enum class KernelType : std::uint8_t {
  kSpectrum,
  kMismatch,
  kGappedCounts,       // LS-GKM's type 0
  kFullEstimate,       // type 1
  kTruncatedEstimate,  // type 2
  kCentreWeighted,     // type 4
};

struct KernelOptions {
  KernelType type = KernelType::kTruncatedEstimate;
  int word_length = 11;
  int informative = 7;  // gapped kernels only
  // Gapped kernels ignore pairs of words that differ in more positions. The mismatch kernel counts the words that lie
  // within this many of both.
  int mismatches = 3;
};

// A similarity of sequences: the sum, over each word u of one and v of the other, of
//   p(u) p(v) [c(mismatches(u, v)) + c(mismatches(u, reverse complement of v))].
// The spectrum is the exception in one point: it counts a palindrome once, not once per strand.
class WordKernel {
 public:
  static StatusOr<WordKernel> Create(const KernelOptions& options);

  [[nodiscard]] const KernelOptions& options() const { return options_; }
  [[nodiscard]] int word_length() const { return options_.word_length; }
  [[nodiscard]] bool is_spectrum() const { return options_.type == KernelType::kSpectrum; }
  [[nodiscard]] bool weighs_positions() const { return options_.type == KernelType::kCentreWeighted; }

  // c(m), up to the last m at which it counts.
  [[nodiscard]] std::span<const float> pair_weights() const { return pair_weights_; }

  // For j from 0 to the word length: what smoothing by c does to a Walsh function that varies at j positions.
  [[nodiscard]] std::span<const double> eigenvalues() const { return eigenvalues_; }

 private:
  WordKernel() = default;

  KernelOptions options_;
  std::vector<float> pair_weights_;
  std::vector<double> eigenvalues_;
};

// p of the centre-weighted kernel for word `index` of `count`, with LS-GKM's defaults M = H = 50. Other kernels have 1.
float CentreWeight(std::size_t index, std::size_t count);

}  // namespace cistream
