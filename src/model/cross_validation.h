#pragma once

#include <memory>
#include <span>
#include <vector>

#include "model/recipe.h"

namespace cistream {

struct ValidatedModel {
  std::unique_ptr<Model> model;  // fitted to all the data
  std::vector<float> held_out;   // each example's score from the model that was fitted without its fold
};

// `folds` has each example's fold (see AssignFolds), or is empty to skip cross-validation. Fits run in parallel.
StatusOr<ValidatedModel> FitAndValidate(const Recipe& recipe, const Dataset& data, std::span<const int> folds,
                                        Task& task);

}  // namespace cistream
