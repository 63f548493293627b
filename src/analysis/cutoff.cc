#include "analysis/cutoff.h"

#include <limits>

namespace cistream {
namespace {

constexpr double kDefaultTopPercent = 0.5;
constexpr double kDefaultBackgroundRatio = 100;

StatusOr<float> LeastScore(const v1::Cutoff& rule, const WindowTrack& track, Task& task) {
  if (rule.has_min_score()) return static_cast<float>(rule.min_score());
  if (rule.has_recall()) return track.model().held_out_positives.CutoffPassingAtLeast(rule.recall());
  if (rule.has_fpr()) return track.model().held_out_negatives.CutoffPassingAtMost(rule.fpr());
  const double percent = rule.has_top_percent() ? rule.top_percent() : kDefaultTopPercent;
  ASSIGN_OR_RETURN(const ScoreDistribution sample, SampleScores(track.Unfiltered(), task));
  if (sample.empty())
    return BadInput("the genome has no window with a score to set a cutoff by; give a smaller --window");
  return percent == 100 ? std::numeric_limits<float>::lowest() : sample.CutoffPassingAtLeast(percent / 100);
}

}  // namespace

Status CheckCutoff(const v1::Cutoff& rule, const TrainedModel& model) {
  if (rule.has_top_percent() && !InRange(rule.top_percent(), 1e-4, 100))
    return BadInput("--top-percent must be from 0.0001 to 100");
  if (rule.has_recall() && !InRange(rule.recall(), 1e-9, 1)) return BadInput("--recall must be above 0 and at most 1");
  if (rule.has_fpr() && !InRange(rule.fpr(), 0, 1)) return BadInput("--fpr must be from 0 to 1");
  if (rule.has_min_score() && !InRange(rule.min_score(), -1e30, 1e30))
    return BadInput("--min-score must be a finite number");
  if (rule.has_background_ratio() && !InRange(rule.background_ratio(), 1, 1e9))
    return BadInput("--background-ratio must be from 1 to 1e9");
  if ((rule.has_recall() && model.held_out_positives.empty()) || (rule.has_fpr() && model.held_out_negatives.empty())) {
    return BadInput(
        "--recall and --fpr need held-out scores, and this model has none; train it with folds, or use "
        "--top-percent or --min-score");
  }
  return Ok();
}

StatusOr<ScoreDistribution> SampleScores(const TrackSource& track, Task& task) {
  std::vector<float> scores;
  RETURN_IF_ERROR(ReadTrack(track, SampleCells(track), "sampling the genome", task, [&](const TrackPiece& piece) {
    scores.insert(scores.end(), piece.values.begin(), piece.values.end());
    return Ok();
  }));
  return ScoreDistribution(std::move(scores));
}

StatusOr<v1::PredictionSummary> ChooseCutoff(const v1::Cutoff& rule, const WindowTrack& track, Task& task) {
  v1::PredictionSummary summary;
  ASSIGN_OR_RETURN(const float cutoff, LeastScore(rule, track, task));
  summary.set_cutoff(cutoff);
  const ScoreDistribution& positives = track.model().held_out_positives;
  const ScoreDistribution& negatives = track.model().held_out_negatives;
  if (positives.empty() || negatives.empty()) return summary;

  const auto false_alarms = static_cast<double>(negatives.CountAtLeast(cutoff));
  const auto negative_count = static_cast<double>(negatives.size());
  summary.set_recall(static_cast<double>(positives.CountAtLeast(cutoff)) / static_cast<double>(positives.size()));
  summary.set_fpr(false_alarms / negative_count);
  // Lee et al. read 1 - precision off a test with 100 negatives per positive. Counting one more false alarm keeps a
  // cutoff above all of a small set of negatives from looking perfect.
  const double ratio = rule.has_background_ratio() ? rule.background_ratio() : kDefaultBackgroundRatio;
  const double false_per_active = ratio * (false_alarms + 1) / (negative_count + 1);
  summary.set_fdr(false_per_active / (false_per_active + summary.recall()));
  summary.set_fdr_assumption(
      fmt::format("the genome has {} inactive regions for each active one, and these score like the held-out negatives "
                  "and positives",
                  ratio));
  return summary;
}

}  // namespace cistream
