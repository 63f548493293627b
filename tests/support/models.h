#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/task.h"
#include "model/trained_model.h"

namespace cistream::test {

// Keeps its warnings. For one thread.
class NotingTask : public Task {
 public:
  void Warn(const std::string& message) override { warnings.push_back(message); }

  std::vector<std::string> warnings;
};

v1::Recipe RecipeOf(const std::string& preset, int word_length);

StatusOr<TrainedModel> TrainOn(const std::vector<std::string>& positives, const std::vector<std::string>& negatives,
                               const v1::Recipe& recipe, int folds);

// A cross-validated gapped 8-mer model of World::kMotif, with a window of 120. Each seed gives another.
std::shared_ptr<const TrainedModel> MotifModel(int seed = 1);

float ScoreOf(const TrainedModel& trained, std::string_view letters);

}  // namespace cistream::test
