#include "model/presets.h"

#include "base/text.h"
#include "model/word_recipe.h"

namespace cistream {

StatusOr<std::unique_ptr<Recipe>> MakeRecipe(v1::Recipe& settings) {
  if (settings.preset().empty()) settings.set_preset("gkm-svm");
  if (settings.preset() == "gkm-svm") return MakeWordRecipe(settings, KernelType::kTruncatedEstimate);
  if (settings.preset() == "kmer-svm") return MakeWordRecipe(settings, KernelType::kSpectrum);
  return BadInput("there is no preset {}; use gkm-svm or kmer-svm", Quoted(settings.preset()));
}

}  // namespace cistream
