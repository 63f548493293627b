#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace cistream {

// How many of each class have some property.
struct TwoByTwo {
  std::int64_t positives_with = 0;
  std::int64_t positives = 0;
  std::int64_t negatives_with = 0;
  std::int64_t negatives = 0;

  // The positives' share less the negatives'.
  [[nodiscard]] double Excess() const;

  // The mean of the two classes' error rates, if the property is taken to mark whichever has it more often.
  [[nodiscard]] double BalancedError() const;

  // Pearson's statistic as a z-score, positive if the positives have the property more often.
  [[nodiscard]] double ZScore() const;

  // Fisher's exact test: two-sided, and the logarithm of the test for more among the positives.
  [[nodiscard]] double FisherTwoSided() const;
  [[nodiscard]] double LogFisherGreater() const;
};

// Benjamini and Hochberg's q-values, in the order of `pvalues`.
std::vector<double> AdjustForDiscoveries(std::span<const double> pvalues);

struct KsResult {
  double statistic = 0;
  double pvalue = 1;
};

// The two-sided Kolmogorov-Smirnov test of two samples. Exact, ignoring ties, for up to 10,000 values each.
KsResult KolmogorovSmirnov(std::vector<double> first, std::vector<double> second);

// The middle value, or the mean of the middle two; NaN if there is none.
double MedianOf(std::vector<double> values);

}  // namespace cistream
