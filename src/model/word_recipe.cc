#include "model/word_recipe.h"

#include <algorithm>

#include "base/text.h"
#include "model/word_model.h"

namespace cistream {
namespace {

constexpr int kLongestSpectrumWord = 10;

class WordRecipe : public Recipe {
 public:
  WordRecipe(WordKernel kernel, double cost, bool cap_class_weight)
      : kernel_(std::move(kernel)), cost_(cost), cap_class_weight_(cap_class_weight) {}

  [[nodiscard]] StatusOr<std::unique_ptr<Model>> Fit(const Dataset& data, Task& task) const override {
    std::vector<Bases> sequences(data.size());
    std::ranges::transform(data.examples, sequences.begin(), &Tile::bases);
    ASSIGN_OR_RETURN(const WordSvm svm, TrainWordSvm(kernel_, sequences, SignedCosts(data.labels), task));
    return WordModel::FromSvm(kernel_, svm);
  }

  [[nodiscard]] int shortest_example() const override { return kernel_.word_length(); }

  [[nodiscard]] std::int64_t MemoryToFit(std::int64_t examples, std::int64_t bases) const override {
    const auto tables = static_cast<std::int64_t>(TableSize(kernel_.word_length()) * (sizeof(float) + sizeof(double)));
    return tables + 350 * examples + bases * 3 / 2;
  }

 private:
  // Unweighted, a large class swamps a small one; so it may weigh at most twice as much in all.
  [[nodiscard]] std::vector<double> SignedCosts(std::span<const Label> labels) const {
    const auto positives = static_cast<double>(std::ranges::count(labels, Label::kPositive));
    const double negatives = static_cast<double>(labels.size()) - positives;
    const auto cost = [&](double own, double other) {
      return cost_ * (cap_class_weight_ ? std::min(1.0, 2 * other / own) : 1);
    };
    std::vector<double> costs(labels.size());
    std::ranges::transform(labels, costs.begin(), [&](Label label) {
      return label == Label::kPositive ? cost(positives, negatives) : -cost(negatives, positives);
    });
    return costs;
  }

  WordKernel kernel_;
  double cost_;
  bool cap_class_weight_;
};

StatusOr<KernelOptions> ResolveKernel(v1::Recipe& settings, KernelType type) {
  if (!settings.kernel().empty()) {
    ASSIGN_OR_RETURN(type, ParseKernelType(settings.kernel()));
  } else if (type == KernelType::kSpectrum && settings.mismatches() != 0) {
    type = KernelType::kMismatch;
  }
  settings.set_kernel(std::string(KernelName(type)));
  const bool gapped = type != KernelType::kSpectrum && type != KernelType::kMismatch;
  if (!settings.has_word_length()) settings.set_word_length(gapped ? 11 : 6);
  const int length = std::max(settings.word_length(), 1);
  if (gapped && !settings.has_informative()) settings.set_informative(std::min(7, length - 1));
  if (!settings.has_mismatches() && type != KernelType::kSpectrum) {
    settings.set_mismatches(gapped ? std::min(3, length - 1) : 1);
  }
  if (!gapped && settings.has_informative()) {
    return BadInput("--informative is for gapped kernels, and does not apply to the {} kernel", settings.kernel());
  }
  if (type == KernelType::kSpectrum && settings.mismatches() != 0) {
    return BadInput("the spectrum kernel allows no mismatches; use --kernel mismatch");
  }
  if (type == KernelType::kSpectrum && (length < kMinWordLength || length > kLongestSpectrumWord)) {
    return BadInput("the word length is {}; for k-mers it must be from {} to {}", settings.word_length(),
                    kMinWordLength, kLongestSpectrumWord);
  }
  return KernelOptions{type, settings.word_length(), settings.informative(), settings.mismatches()};
}

}  // namespace

StatusOr<std::unique_ptr<Recipe>> MakeWordRecipe(v1::Recipe& settings, KernelType default_kernel) {
  ASSIGN_OR_RETURN(const KernelOptions options, ResolveKernel(settings, default_kernel));
  ASSIGN_OR_RETURN(WordKernel kernel, WordKernel::Create(options));
  if (!settings.has_cost()) settings.set_cost(1);
  if (!InRange(settings.cost(), 1e-6, 1e6))
    return BadInput("the cost is {}; it must be from 1e-6 to 1e6", settings.cost());
  if (settings.class_weight().empty()) settings.set_class_weight("capped");
  if (settings.class_weight() != "capped" && settings.class_weight() != "none") {
    return BadInput("the class weight is {}; it must be capped or none", Quoted(settings.class_weight()));
  }
  return std::make_unique<WordRecipe>(std::move(kernel), settings.cost(), settings.class_weight() == "capped");
}

}  // namespace cistream
