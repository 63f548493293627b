#pragma once

#include <memory>

#include "cistream/v1/model.pb.h"
#include "model/recipe.h"

namespace cistream {

// The recipe that `settings` describe. What they leave out is filled in from their preset.
StatusOr<std::unique_ptr<Recipe>> MakeRecipe(v1::Recipe& settings);

}  // namespace cistream
