#pragma once

#include <memory>

#include "cistream/v1/model.pb.h"
#include "model/recipe.h"
#include "words/kernel.h"

namespace cistream {

// An SVM on words. Fills in the settings that were left out, starting from `default_kernel`, and refuses those that do
// not apply.
StatusOr<std::unique_ptr<Recipe>> MakeWordRecipe(v1::Recipe& settings, KernelType default_kernel);

}  // namespace cistream
