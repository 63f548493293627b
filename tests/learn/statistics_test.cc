// The expected values are SciPy 1.18's: fisher_exact, hypergeom.logsf, false_discovery_control and ks_2samp.

#include "learn/statistics.h"

#include <cmath>

#include "support/checks.h"

namespace cistream::test {

// NOLINTBEGIN(modernize-use-std-numbers): some results lie near a constant by chance.
TEST(Statistics, FishersTestMatchesSciPy) {
  struct Case {
    TwoByTwo table;
    double two_sided;
    double log_greater;
  };
  for (const Case& known : {Case{{8, 10, 1, 6}, 0.034965034965, -3.71008166176},
                            {{0, 5, 5, 5}, 0.00793650793651, 0},
                            {{30, 100, 30, 100}, 1, -0.577554359474},
                            {{500, 2000, 380, 2100}, 7.77383064563e-08, -16.9315278466},
                            {{3, 4000, 40, 3500}, 1.67595128105e-10, -6.41170879636e-12},
                            {{1200, 5000, 300, 50000}, 0, -2296.37633569},
                            {{0, 10, 0, 12}, 1, 0}}) {
    EXPECT_NEAR(known.table.FisherTwoSided(), known.two_sided, 1e-8 * known.two_sided + 1e-300);
    EXPECT_NEAR(known.table.LogFisherGreater(), known.log_greater, 1e-7);
  }
}

TEST(Statistics, QValuesMatchSciPy) {
  EXPECT_THAT(AdjustForDiscoveries(std::vector{0.04, 0.001, 0.9, 0.03, 0.04, 0.2, 1e-9}),
              testing::Pointwise(testing::DoubleNear(1e-12), {0.056, 0.0035, 0.9, 0.056, 0.056, 0.7 / 3, 7e-9}));
}

TEST(Statistics, KolmogorovSmirnovMatchesSciPy) {
  const auto sample = [](int size, double stride, double shift) {
    std::vector<double> values(size);
    for (int i = 0; i < size; ++i) values[i] = std::fmod(i * stride, 1) + shift;
    return values;
  };
  for (const auto& [first, second, shift, statistic, pvalue] :
       {std::tuple(7, 5, 0.3, 0.457142857143, 0.434343434343),
        {100, 100, 0.1, 0.12, 0.469506448504},
        {300, 1100, 0.08, 0.0854545454545, 0.0604338014895},
        {20000, 15000, 0.015, 0.0152333333333, 0.0370682442812}}) {
    const KsResult result =
        KolmogorovSmirnov(sample(first, 0.6180339887498949, 0), sample(second, 0.4142135623730951, shift + 1e-7));
    EXPECT_NEAR(result.statistic, statistic, 1e-10);
    EXPECT_NEAR(result.pvalue, pvalue, first > 10'000 ? 1e-4 : 1e-9);
  }
}

// NOLINTEND(modernize-use-std-numbers)

}  // namespace cistream::test
