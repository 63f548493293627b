#include "learn/statistics.h"

#include <algorithm>
#include <boost/math/distributions/kolmogorov_smirnov.hpp>
#include <boost/math/special_functions/gamma.hpp>
#include <cmath>
#include <limits>
#include <numeric>

namespace cistream {
namespace {

double Share(std::int64_t part, std::int64_t whole) {
  return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

// The hypergeometric distribution of a table's first cell, given its margins. Working with logarithms and ratios keeps
// tails that are far below what a double holds.
struct Margins {
  double positives;
  double negatives;
  double with;

  explicit Margins(const TwoByTwo& table)
      : positives(static_cast<double>(table.positives)),
        negatives(static_cast<double>(table.negatives)),
        with(static_cast<double>(table.positives_with + table.negatives_with)) {}

  [[nodiscard]] double least() const { return std::max(0.0, with - negatives); }
  [[nodiscard]] double most() const { return std::min(with, positives); }
  [[nodiscard]] double mode() const { return std::floor((with + 1) * (positives + 1) / (positives + negatives + 2)); }

  [[nodiscard]] double LogMass(double cell) const {
    const auto log_choose = [](double n, double k) {
      return boost::math::lgamma(n + 1) - boost::math::lgamma(k + 1) - boost::math::lgamma(n - k + 1);
    };
    return log_choose(positives, cell) + log_choose(negatives, with - cell) - log_choose(positives + negatives, with);
  }

  // The mass at cell + direction over that at cell.
  [[nodiscard]] double Ratio(double cell, int direction) const {
    const double lower = direction > 0 ? cell : cell - 1;
    const double rise = (positives - lower) * (with - lower) / ((lower + 1) * (negatives - with + lower + 1));
    return direction > 0 ? rise : 1 / rise;
  }

  // From `cell` outwards, away from the mode.
  [[nodiscard]] double LogTail(double cell, int direction) const {
    const double log_first = LogMass(cell);
    double sum = 1;
    double term = 1;
    while (term > 1e-17 && cell != (direction > 0 ? most() : least())) {
      sum += term *= Ratio(cell, direction);
      cell += direction;
    }
    return log_first + std::log(sum);
  }
};

// The chance that a random path through the m by n lattice strays `gap` / (m n) or more from the diagonal. Carrying the
// chance of straying, not of staying, keeps small values (Viehmann 2021).
double ChanceOfStraying(std::int64_t m, std::int64_t n, std::int64_t gap) {
  std::vector<double> strayed(static_cast<std::size_t>(n) + 1, 1.0);
  strayed[0] = 0;
  for (std::int64_t i = 0; i <= m; ++i) {
    const std::int64_t first = i * n < gap ? 0 : (i * n - gap) / m + 1;
    const std::int64_t last = std::min(n, (i * n + gap - 1) / m);
    if (first > last) return 1;
    for (std::int64_t j = first; j <= last; ++j) {
      const double left = j == first ? 1 : strayed[j - 1];
      if (i + j > 0)
        strayed[j] = (strayed[j] * static_cast<double>(i) + left * static_cast<double>(j)) / static_cast<double>(i + j);
    }
  }
  return strayed.back();
}

}  // namespace

double TwoByTwo::Excess() const { return Share(positives_with, positives) - Share(negatives_with, negatives); }

double TwoByTwo::BalancedError() const { return (1 - std::abs(Excess())) / 2; }

double TwoByTwo::ZScore() const {
  const double pooled = Share(positives_with + negatives_with, positives + negatives);
  const double variance = pooled * (1 - pooled) * (Share(1, positives) + Share(1, negatives));
  return variance > 0 ? Excess() / std::sqrt(variance) : 0;
}

double TwoByTwo::LogFisherGreater() const {
  const Margins margins(*this);
  const auto cell = static_cast<double>(positives_with);
  if (cell <= margins.least()) return 0;
  return cell > margins.mode() ? margins.LogTail(cell, 1) : std::log1p(-std::exp(margins.LogTail(cell - 1, -1)));
}

double TwoByTwo::FisherTwoSided() const {
  const Margins margins(*this);
  const auto cell = static_cast<double>(positives_with);
  const double as_likely = margins.LogMass(cell) + 1e-7;
  if (margins.LogMass(margins.mode()) <= as_likely) return 1;
  const int outwards = cell > margins.mode() ? 1 : -1;
  // Bisects the other side for the first table that is no likelier.
  double likelier = margins.mode();
  double beyond = outwards > 0 ? margins.least() - 1 : margins.most() + 1;
  while (std::abs(beyond - likelier) > 1) {
    const double middle = std::floor((likelier + beyond) / 2);
    (margins.LogMass(middle) > as_likely ? likelier : beyond) = middle;
  }
  const double other_tail =
      beyond < margins.least() || beyond > margins.most() ? 0 : std::exp(margins.LogTail(beyond, -outwards));
  return std::min(1.0, std::exp(margins.LogTail(cell, outwards)) + other_tail);
}

std::vector<double> AdjustForDiscoveries(std::span<const double> pvalues) {
  std::vector<std::size_t> order(pvalues.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t i) { return pvalues[i]; });
  std::vector<double> qvalues(pvalues.size());
  double least = 1;
  for (std::size_t rank = order.size(); rank > 0; --rank) {
    least = std::min(least, pvalues[order[rank - 1]] * static_cast<double>(order.size()) / static_cast<double>(rank));
    qvalues[order[rank - 1]] = least;
  }
  return qvalues;
}

KsResult KolmogorovSmirnov(std::vector<double> first, std::vector<double> second) {
  const std::int64_t m = std::ssize(first);
  const std::int64_t n = std::ssize(second);
  std::ranges::sort(first);
  std::ranges::sort(second);
  std::int64_t gap = 0;  // in units of 1 / (m n)
  for (std::int64_t i = 0, j = 0; i < m && j < n;) {
    const double value = std::min(first[i], second[j]);
    while (i < m && first[i] == value) ++i;
    while (j < n && second[j] == value) ++j;
    gap = std::max(gap, std::abs(i * n - j * m));
  }
  if (gap == 0) return {};
  const double statistic = Share(gap, m * n);
  if (std::max(m, n) <= 10'000) return {statistic, ChanceOfStraying(m, n, gap)};
  const double root = std::sqrt(Share(m * n, m + n));  // with Stephens's correction below
  return {statistic,
          cdf(complement(boost::math::kolmogorov_smirnov_distribution<>(1), statistic * (root + 0.12 + 0.11 / root)))};
}

double MedianOf(std::vector<double> values) {
  if (values.empty()) return std::numeric_limits<double>::quiet_NaN();
  std::ranges::sort(values);
  return std::midpoint(values[(values.size() - 1) / 2], values[values.size() / 2]);
}

}  // namespace cistream
