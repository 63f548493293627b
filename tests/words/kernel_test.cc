#include "words/kernel.h"

#include "support/checks.h"
#include "words/word_code.h"

namespace cistream::test {
namespace {

void ExpectPairWeights(KernelOptions options, const std::vector<float>& expected) {
  const WordKernel kernel = Must(WordKernel::Create(options));
  EXPECT_THAT(std::vector(kernel.pair_weights().begin(), kernel.pair_weights().end()),
              testing::Pointwise(testing::FloatNear(2e-8F), expected));
}

}  // namespace

TEST(WordKernel, HasLsgkmsWeights) {
  ExpectPairWeights({KernelType::kTruncatedEstimate, 11, 7, 3}, {0.22000499, 0.06041188, 0.01331924, 0.00177483});
  ExpectPairWeights({KernelType::kCentreWeighted, 10, 6, 3}, {0.16959831, 0.05573481, 0.01495050, 0.00277890});
  ExpectPairWeights({KernelType::kGappedCounts, 10, 6, 4}, {210, 84, 28, 7, 1});
  // With k = 1 the estimate keeps each position's base frequencies: (1 + 3 matches - mismatches) / 4^l.
  ExpectPairWeights({KernelType::kFullEstimate, 3, 1, 2}, {10.0 / 64, 6.0 / 64, 2.0 / 64});
}

TEST(WordKernel, MismatchWeightsCountCommonNeighbours) {
  for (int radius = 0; radius <= 3; ++radius) {
    std::vector<float> expected(2 * radius + 1);
    for (int apart = 0; apart <= 2 * radius; ++apart) {
      for (WordCode word = 0; word < TableSize(7); ++word) {
        if (NonZeroDigits(word) <= radius && NonZeroDigits(word ^ (TableSize(apart) - 1)) <= radius) ++expected[apart];
      }
    }
    ExpectPairWeights({KernelType::kMismatch, 7, 0, radius}, expected);
  }
}

TEST(WordKernel, RefusesOptionsOutOfRange) {
  EXPECT_THAT(ErrorOf(WordKernel::Create({.word_length = 13})), HasSubstr("3 to 12"));
  EXPECT_THAT(ErrorOf(WordKernel::Create({.informative = 12})), HasSubstr("informative"));
  EXPECT_THAT(ErrorOf(WordKernel::Create({.mismatches = 5})), HasSubstr("0 to 4"));
}

}  // namespace cistream::test
