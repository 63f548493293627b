#include "words/kernel.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace cistream {
namespace {

// A function of the Hamming distance (or of a Walsh function's order), from 0 to the word length.
using Radial = std::vector<double>;

double Choose(int n, int k) {
  double ways = k < 0 || k > n ? 0 : 1;
  for (int i = 1; i <= k; ++i) ways = ways * (n - k + i) / i;
  return ways;
}

// The Walsh-Hadamard transform of a radial function is radial, and Krawtchouk polynomials give it.
Radial Transform(const Radial& values) {
  const int length = static_cast<int>(values.size()) - 1;
  Radial result(values.size());
  for (int j = 0; j <= length; ++j) {
    for (int m = 0; m <= length; ++m) {
      for (int i = 0; i <= m; ++i) {
        result[j] += values[m] * std::pow(-1, i) * std::pow(3, m - i) * Choose(j, i) * Choose(length - j, m - i);
      }
    }
  }
  return result;
}

Radial InverseTransform(const Radial& values) {
  Radial result = Transform(values);
  for (double& value : result) value /= std::pow(4, values.size() - 1);
  return result;
}

Radial ConvolveWithItself(const Radial& values) {
  Radial spectrum = Transform(values);
  for (double& value : spectrum) value *= value;
  return InverseTransform(spectrum);
}

// 1 up to `radius`, then 0.
Radial Ball(int length, int radius) {
  Radial values(length + 1);
  std::fill_n(values.begin(), radius + 1, 1.0);
  return values;
}

std::vector<double> PairWeights(const KernelOptions& options) {
  const int length = options.word_length;
  Radial weights(length + 1);
  int reach = options.mismatches;
  switch (options.type) {
    case KernelType::kSpectrum:
      return {1};
    case KernelType::kMismatch:
      weights = ConvolveWithItself(Ball(length, options.mismatches));
      reach = std::min(length, 2 * options.mismatches);
      break;
    case KernelType::kGappedCounts:
      for (int m = 0; m <= length; ++m) weights[m] = Choose(length - m, options.informative);
      break;
    case KernelType::kFullEstimate:
      weights = InverseTransform(Ball(length, options.informative));
      break;
    case KernelType::kTruncatedEstimate:
    case KernelType::kCentreWeighted:
      weights = InverseTransform(Ball(length, options.informative));
      std::fill(std::ranges::find_if(weights, [](double weight) { return weight <= 0; }), weights.end(), 0.0);
      weights = ConvolveWithItself(weights);
      break;
  }
  weights.resize(reach + 1);
  return weights;
}

Status CheckOptions(const KernelOptions& options) {
  const int length = options.word_length;
  if (length < kMinWordLength || length > kMaxWordLength) {
    return BadInput("the word length is {}; it must be from {} to {}", length, kMinWordLength, kMaxWordLength);
  }
  if (options.type == KernelType::kSpectrum) return Ok();
  if (options.type != KernelType::kMismatch && (options.informative < 1 || options.informative > length)) {
    return BadInput("there are {} informative positions; there must be from 1 to the word length, {}",
                    options.informative, length);
  }
  const int most = std::min(options.type == KernelType::kMismatch ? 3 : 4, length - 1);
  if (options.mismatches < 0 || options.mismatches > most) {
    return BadInput("{} mismatches are out of range; this kernel takes 0 to {}", options.mismatches, most);
  }
  return Ok();
}

}  // namespace

StatusOr<WordKernel> WordKernel::Create(const KernelOptions& options) {
  RETURN_IF_ERROR(CheckOptions(options));
  WordKernel kernel;
  kernel.options_ = options;
  Radial weights = PairWeights(options);
  kernel.pair_weights_.assign(weights.begin(), weights.end());
  weights.resize(options.word_length + 1);
  kernel.eigenvalues_ = Transform(weights);
  return kernel;
}

float CentreWeight(std::size_t index, std::size_t count) {
  static constexpr double kPeak = 50;
  constexpr double kHalfLife = 50;
  static const auto by_distance = [] {
    std::array<float, 300> weights{};  // the last of which has fallen to 1, the floor
    for (std::size_t distance = 0; distance < weights.size(); ++distance) {
      const double decayed = kPeak * std::exp2(-static_cast<double>(distance) / kHalfLife);
      weights[distance] = static_cast<float>(std::min(kPeak, std::floor(decayed + 1)));
    }
    return weights;
  }();
  const std::size_t centre = count / 2;
  return by_distance[std::min(index > centre ? index - centre : centre - index, by_distance.size() - 1)];
}

}  // namespace cistream
