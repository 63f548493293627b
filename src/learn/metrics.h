#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace cistream {

// The scores of one class, sorted. NaNs are left out.
class ScoreDistribution {
 public:
  ScoreDistribution() = default;
  explicit ScoreDistribution(std::vector<float> scores);

  [[nodiscard]] std::span<const float> ascending() const { return scores_; }
  [[nodiscard]] std::size_t size() const { return scores_.size(); }
  [[nodiscard]] bool empty() const { return scores_.empty(); }

  [[nodiscard]] std::size_t CountAtLeast(double cutoff) const;

  // From 0 to 100, with ties counting half. NaN if `score` is, or if there are no scores.
  [[nodiscard]] float Percentile(float score) const;

  // The highest cutoff that at least `share` (above 0) of the scores reach. There must be some.
  [[nodiscard]] float CutoffPassingAtLeast(double share) const;

  // The lowest cutoff that at most `share` of the scores reach. There must be some.
  [[nodiscard]] float CutoffPassingAtMost(double share) const;

 private:
  std::vector<float> scores_;
};

struct Metrics {
  double auroc = 0;
  double auprc = 0;  // average precision
  // The rest call a score of 0 or more positive.
  double sensitivity = 0;
  double specificity = 0;
  double accuracy = 0;
  double mcc = 0;
};

// Neither class may be empty.
Metrics Measure(const ScoreDistribution& positives, const ScoreDistribution& negatives);

}  // namespace cistream
