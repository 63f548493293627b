#pragma once

#include <array>
#include <memory>
#include <vector>

#include "analysis/record_set.h"
#include "learn/folds.h"
#include "model/trained_model.h"

namespace cistream {

// Measures a model on labelled records, scoring them as they arrive and keeping only the scores.
class Evaluation {
 public:
  // `genome` may be null.
  Evaluation(std::shared_ptr<const TrainedModel> model, std::shared_ptr<const Genome> genome, bool skip_invalid)
      : model_(std::move(model)), genome_(std::move(genome)), skip_invalid_(skip_invalid) {}

  Status Add(Label label, const v1::Records& batch, const Task& task);

  // Warns of records that were left out.
  StatusOr<v1::Metrics> Finish(Task& task);

 private:
  struct Class {
    RecordSet arriving;
    std::vector<float> scores;
    std::size_t invalid = 0;
  };

  static StatusOr<ScoreDistribution> FinishClass(Class& records, std::string_view kind, Task& task);

  std::shared_ptr<const TrainedModel> model_;
  std::shared_ptr<const Genome> genome_;
  bool skip_invalid_;
  Class positives_;
  Class negatives_;
};

}  // namespace cistream
