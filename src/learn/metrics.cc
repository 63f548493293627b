#include "learn/metrics.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace cistream {
namespace {

// Keeps 0.3 * 10 from counting as more or less than 3.
constexpr double kRounding = 1e-9;

}  // namespace

ScoreDistribution::ScoreDistribution(std::vector<float> scores) : scores_(std::move(scores)) {
  std::erase_if(scores_, [](float score) { return std::isnan(score); });
  if (!std::ranges::is_sorted(scores_)) std::ranges::sort(scores_);
}

std::size_t ScoreDistribution::CountAtLeast(double cutoff) const {
  return static_cast<std::size_t>(scores_.end() - std::ranges::lower_bound(scores_, cutoff));
}

float ScoreDistribution::Percentile(float score) const {
  if (empty() || std::isnan(score)) return std::numeric_limits<float>::quiet_NaN();
  const auto ties = std::ranges::equal_range(scores_, score);
  const double below = static_cast<double>(ties.begin() - scores_.begin()) + static_cast<double>(ties.size()) / 2;
  return static_cast<float>(100 * below / static_cast<double>(size()));
}

float ScoreDistribution::CutoffPassingAtLeast(double share) const {
  const auto passing = static_cast<std::size_t>(std::ceil(share * static_cast<double>(size()) - kRounding));
  return scores_[size() - std::clamp<std::size_t>(passing, 1, size())];
}

float ScoreDistribution::CutoffPassingAtMost(double share) const {
  const auto passing = static_cast<std::size_t>(share * static_cast<double>(size()) + kRounding);
  if (passing >= size()) return std::numeric_limits<float>::lowest();
  return std::nextafter(scores_[size() - passing - 1], std::numeric_limits<float>::infinity());
}

Metrics Measure(const ScoreDistribution& positives, const ScoreDistribution& negatives) {
  const auto positive_count = static_cast<double>(positives.size());
  const auto negative_count = static_cast<double>(negatives.size());
  Metrics metrics;
  for (const float score : positives.ascending()) {
    const auto ties = std::ranges::equal_range(negatives.ascending(), score);
    const auto negatives_passing = static_cast<double>(negatives.ascending().end() - ties.begin());
    const auto positives_passing = static_cast<double>(positives.CountAtLeast(score));
    metrics.auroc += negative_count - negatives_passing + static_cast<double>(ties.size()) / 2;
    metrics.auprc += positives_passing / (positives_passing + negatives_passing);
  }
  metrics.auroc /= positive_count * negative_count;
  metrics.auprc /= positive_count;

  const auto hits = static_cast<double>(positives.CountAtLeast(0));
  const auto false_alarms = static_cast<double>(negatives.CountAtLeast(0));
  const double misses = positive_count - hits;
  const double rejections = negative_count - false_alarms;
  metrics.sensitivity = hits / positive_count;
  metrics.specificity = rejections / negative_count;
  metrics.accuracy = (hits + rejections) / (positive_count + negative_count);
  const double spread = std::sqrt((hits + false_alarms) * (misses + rejections) * positive_count * negative_count);
  metrics.mcc = spread > 0 ? (hits * rejections - false_alarms * misses) / spread : 0;
  return metrics;
}

}  // namespace cistream
