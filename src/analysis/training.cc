#include "analysis/training.h"

#include <algorithm>
#include <array>

#include "analysis/peaks.h"
#include "base/parallel.h"
#include "base/text.h"
#include "base/version.h"
#include "model/cross_validation.h"
#include "model/presets.h"
#include "model/relatives.h"

namespace cistream {
namespace {

// The positives' values, and the negatives'.
template <typename ValueOf>
std::pair<ScoreDistribution, ScoreDistribution> ByClass(const Dataset& data, const ValueOf& value_of) {
  std::vector<float> positives;
  std::vector<float> negatives;
  for (std::size_t i = 0; i < data.size(); ++i) {
    (data.labels[i] == Label::kPositive ? positives : negatives).push_back(static_cast<float>(value_of(i)));
  }
  return {ScoreDistribution(std::move(positives)), ScoreDistribution(std::move(negatives))};
}

// What one property of the examples would reach on its own, in whichever direction.
template <typename Property>
double ConfoundingAuroc(const Dataset& data, std::string_view name, const Property& property, Task& task) {
  const auto [positives, negatives] = ByClass(data, [&](std::size_t i) { return property(data.examples[i].bases); });
  const double auroc = 0.5 + std::abs(Measure(positives, negatives).auroc - 0.5);
  if (auroc >= 0.65) {
    task.Warn(
        fmt::format("{0} alone tells the classes apart with an auROC of {1:.2f}, so the model may have learned {0}; "
                    "`cistream negatives` draws matched ones",
                    name, auroc));
  }
  return auroc;
}

std::int32_t MedianPositiveLength(const Dataset& data) {
  std::vector<std::int64_t> lengths;
  for (std::size_t i = 0; i < data.size(); ++i) {
    if (data.labels[i] == Label::kPositive) lengths.push_back(std::ssize(data.examples[i].bases));
  }
  return static_cast<std::int32_t>(Median(std::move(lengths)));
}

// Prepared regions are in the genome's order.
std::vector<v1::ContigPeaks> PeaksOf(const Dataset& data, const Genome* genome) {
  std::vector<v1::ContigPeaks> peaks;
  for (std::size_t i = 0; i < data.size(); ++i) {
    const std::optional<Locus>& locus = data.examples[i].locus;
    if (data.labels[i] != Label::kPositive || !locus) continue;
    const Contig& contig = genome->contigs()[locus->contig];
    if (peaks.empty() || peaks.back().contig() != contig.name) {
      peaks.emplace_back().set_contig(contig.name);
      peaks.back().set_contig_length(contig.length);
    }
    peaks.back().add_starts(static_cast<std::uint32_t>(locus->span.start));
    peaks.back().add_lengths(static_cast<std::uint32_t>(locus->span.length()));
  }
  return peaks;
}

Status WriteHeldOut(const Examples& examples, const Dataset& data, std::span<const int> folds,
                    std::span<const float> scores, File& out) {
  std::string table = "name\tlabel\tfold\tscore\n";
  for (std::size_t i = 0; i < data.size(); ++i) {
    AppendTableText(table, examples.NameOf(i));
    table += fmt::format("\t{}\t{}\t", static_cast<int>(data.labels[i]), folds[i] + 1);
    AppendTableNumber(table, scores[i]);
    table += '\n';
  }
  return out.Write(table);
}

}  // namespace

StatusOr<Training> Training::Create(v1::Recipe settings, std::optional<int> folds) {
  Training training;
  training.folds_ = folds.value_or(5);
  if (training.folds_ != 0 && !InRange(training.folds_, 2, 100)) {
    return BadInput("--folds is {}; it must be from 2 to 100, or 0 to skip cross-validation", training.folds_);
  }
  ASSIGN_OR_RETURN(training.recipe_, MakeRecipe(settings));
  training.settings_ = std::move(settings);
  return training;
}

std::int64_t Training::Memory(const Examples& examples) const {
  const ExampleCounts counts = examples.ExpectedCounts();
  return examples.Memory() + std::min(folds_ + 1, Concurrency()) * recipe_->MemoryToFit(counts.examples, counts.bases);
}

StatusOr<TrainedModel> Training::Run(Examples& examples, File* held_out, Task& task) const {
  ASSIGN_OR_RETURN(Dataset data, examples.Prepare(recipe_->shortest_example(), task));
  TrainedModel trained = {.info = examples.history(), .peaks = PeaksOf(data, examples.genome())};
  v1::ModelInfo& info = trained.info;
  *info.mutable_recipe() = settings_;
  info.set_folds(folds_);
  info.set_made_by(std::string(kVersion));
  info.set_window(MedianPositiveLength(data));
  info.set_length_auroc(ConfoundingAuroc(data, "length", [](Bases bases) { return bases.size(); }, task));
  info.set_gc_auroc(ConfoundingAuroc(data, "GC content", GcFraction, task));

  std::vector<int> folds;
  if (validates()) {
    RETURN_IF_ERROR(GroupRelatives(data, task));
    ASSIGN_OR_RETURN(folds, AssignFolds(data.labels, data.groups, folds_, info.seed()));
  }
  ASSIGN_OR_RETURN(ValidatedModel fitted, FitAndValidate(*recipe_, data, folds, task));
  trained.model = std::move(fitted.model);
  if (!validates()) return trained;

  std::tie(trained.held_out_positives, trained.held_out_negatives) =
      ByClass(data, [&](std::size_t i) { return fitted.held_out[i]; });
  if (trained.held_out_positives.empty() || trained.held_out_negatives.empty()) {
    return BadInput("this kernel gives no score to any example of one class; use another");
  }
  *info.mutable_cv() = MeasureClasses(trained.held_out_positives, trained.held_out_negatives);
  if (held_out != nullptr) RETURN_IF_ERROR(WriteHeldOut(examples, data, folds, fitted.held_out, *held_out));
  return trained;
}

}  // namespace cistream
