#include "support/models.h"

#include "analysis/training.h"
#include "support/checks.h"
#include "support/dna.h"

namespace cistream::test {

v1::Recipe RecipeOf(const std::string& preset, int word_length) {
  v1::Recipe recipe;
  recipe.set_preset(preset);
  recipe.set_word_length(word_length);
  return recipe;
}

StatusOr<TrainedModel> TrainOn(const std::vector<std::string>& positives, const std::vector<std::string>& negatives,
                               const v1::Recipe& recipe, int folds) {
  ASSIGN_OR_RETURN(const Training training, Training::Create(recipe, folds));
  ASSIGN_OR_RETURN(Examples examples, Examples::Create({}, nullptr));
  RETURN_IF_ERROR(examples.AddPositives(SequenceRecords(positives)));
  if (!negatives.empty()) RETURN_IF_ERROR(examples.AddNegatives(SequenceRecords(negatives)));
  Task task;
  return training.Run(examples, nullptr, task);
}

std::shared_ptr<const TrainedModel> MotifModel(int seed) {
  Random random(seed);
  std::vector<std::string> positives;
  std::vector<std::string> negatives;
  for (int i = 0; i < 150; ++i) {
    positives.push_back(RandomDna(random, 120).replace(random.Below(110U), World::kMotif.size(), World::kMotif));
    negatives.push_back(RandomDna(random, 120));
  }
  v1::Recipe recipe = RecipeOf("gkm-svm", 8);
  recipe.set_informative(6);
  recipe.set_mismatches(2);
  return std::make_shared<TrainedModel>(Must(TrainOn(positives, negatives, recipe, 5)));
}

float ScoreOf(const TrainedModel& trained, std::string_view letters) {
  return Must(trained.model->Score({EncodeBases(letters), std::nullopt}));
}

}  // namespace cistream::test
