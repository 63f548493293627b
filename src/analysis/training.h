#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "analysis/examples.h"
#include "base/file.h"
#include "model/recipe.h"
#include "model/trained_model.h"

namespace cistream {

// From examples to a cross-validated model with its history.
class Training {
 public:
  // `folds` is 0 to skip cross-validation, and defaults to 5.
  static StatusOr<Training> Create(v1::Recipe settings, std::optional<int> folds);

  [[nodiscard]] bool validates() const { return folds_ > 0; }

  // An upper estimate of the bytes that Run takes with the threads at hand, the examples included.
  [[nodiscard]] std::int64_t Memory(const Examples& examples) const;

  // Writes a table of name, label, fold and score to `held_out`, unless that is null.
  StatusOr<TrainedModel> Run(Examples& examples, File* held_out, Task& task) const;

 private:
  Training() = default;

  v1::Recipe settings_;
  std::unique_ptr<Recipe> recipe_;
  int folds_ = 0;
};

}  // namespace cistream
