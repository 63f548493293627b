#include "analysis/evaluation.h"

#include "analysis/record_scores.h"

namespace cistream {

Status Evaluation::Add(Label label, const v1::Records& batch, const Task& task) {
  Class& records = label == Label::kPositive ? positives_ : negatives_;
  RETURN_IF_ERROR(records.arriving.Add(batch, genome_.get()));
  RecordSet input = records.arriving.TakeComplete();
  RETURN_IF_ERROR(input.RemoveInvalid(skip_invalid_));
  records.invalid += input.removed;
  ASSIGN_OR_RETURN(const auto results,
                   ScoreRecords(input, std::array{model_.get()}, genome_.get(), std::nullopt, task));
  records.scores.insert(records.scores.end(), results[0].scores.begin(), results[0].scores.end());
  return Ok();
}

StatusOr<ScoreDistribution> Evaluation::FinishClass(Class& records, std::string_view kind, Task& task) {
  RETURN_IF_ERROR(records.arriving.CheckComplete());
  const std::size_t valid = records.scores.size();
  ScoreDistribution scores(std::move(records.scores));
  if (scores.empty()) return BadInput("none of the {} has a score", kind);
  if (records.invalid > 0) task.Warn(fmt::format("skipped {} invalid {}", records.invalid, kind));
  if (scores.size() < valid) {
    task.Warn(fmt::format("left out {} {} that are too short or mostly unknown", valid - scores.size(), kind));
  }
  return scores;
}

StatusOr<v1::Metrics> Evaluation::Finish(Task& task) {
  ASSIGN_OR_RETURN(const ScoreDistribution positives, FinishClass(positives_, "positives", task));
  ASSIGN_OR_RETURN(const ScoreDistribution negatives, FinishClass(negatives_, "negatives", task));
  return MeasureClasses(positives, negatives);
}

}  // namespace cistream
