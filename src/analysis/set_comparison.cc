#include "analysis/set_comparison.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "analysis/matched_sets.h"
#include "analysis/motif_messages.h"
#include "analysis/top_words.h"
#include "model/relatives.h"
#include "motifs/comparison.h"
#include "motifs/discovery.h"
#include "motifs/enrichment.h"
#include "motifs/modules.h"
#include "motifs/spacing.h"

namespace cistream {
namespace {

constexpr std::size_t kMostSpacedMotifs = 100;

DiscoveryOptions OptionsOf(const v1::Discover& settings) {
  DiscoveryOptions options = {.only_significant = !settings.has_count()};
  if (settings.has_count()) options.count = settings.count();
  if (settings.has_min_width()) options.min_width = settings.min_width();
  if (settings.has_max_width()) options.max_width = settings.max_width();
  return options;
}

// One analysis of prepared data.
class Comparison {
 public:
  Comparison(const Dataset& data, std::uint64_t seed, std::span<const Motif> motifs,
             std::span<const WeightMatrix> matrices, Task& task)
      : data_(data), seed_(seed), motifs_(motifs), matrices_(matrices), task_(task) {}

  Status Discover(const v1::Discover& settings, const TrainedModel* seed_model) {
    DiscoveryOptions options = OptionsOf(settings);
    if (seed_model != nullptr) {
      ASSIGN_OR_RETURN(const RankedWords top, RankWords(*seed_model->model, 200, std::nullopt));
      for (const WeightedWord& word : top.words) options.seeds.push_back(Spell(word.word, top.word_length));
      task_.Warn("the E-values flatter if the model was trained on these sequences");
    }
    ASSIGN_OR_RETURN(auto parts, SplitForSearch(data_, seed_));
    ASSIGN_OR_RETURN(const auto found, DiscoverMotifs(std::move(parts.first), std::move(parts.second), options, task_));
    const auto significant =
        std::ranges::count_if(found, [](const DiscoveredMotif& motif) { return motif.evalue <= kSignificantEvalue; });
    if (significant < std::ssize(found) || found.empty()) {
      task_.Warn(found.empty() ? "no motif is significant; --count N gives the best ones anyway"
                               : fmt::format("only {} of the {} motifs are significant (E <= {})", significant,
                                             found.size(), kSignificantEvalue));
    }
    for (const DiscoveredMotif& motif : found) {
      v1::FoundMotif& row = *Next().add_motifs();
      *row.mutable_motif() = ToMessage(motif.motif);
      row.set_evalue(motif.evalue);
    }
    return Ok();
  }

  Status Enrich(const v1::Enrich& settings) {
    if (settings.has_word_length()) {
      for (const Enrichment& result : EnrichWords(ContrastOf(data_), settings.word_length())) {
        const std::string word = SpellWord(static_cast<std::uint32_t>(result.motif), {settings.word_length(), 0});
        AddEnrichment(result, {word, word}, word);
      }
      return Ok();
    }
    ASSIGN_OR_RETURN(const std::vector<Enrichment> results, EnrichMotifs(ContrastOf(data_), matrices_, task_));
    std::vector<std::size_t> order(results.size());
    std::ranges::transform(results, order.begin(), &Enrichment::motif);
    const std::vector<std::size_t> groups = GroupSimilar(motifs_, order);
    for (std::size_t i = 0; i < results.size(); ++i)
      AddEnrichment(results[i], motifs_[order[i]], motifs_[groups[i]].id);
    return Ok();
  }

  Status Modules(const v1::Modules& settings) {
    ASSIGN_OR_RETURN(const auto parts, SplitForSearch(data_, seed_));
    ASSIGN_OR_RETURN(const std::vector<Module> modules,
                     FindModules(parts.first, parts.second, motifs_, matrices_,
                                 settings.has_count() ? settings.count() : 10, task_));
    std::vector<double> pvalues(modules.size());
    std::ranges::transform(modules, pvalues.begin(),
                           [](const Module& module) { return std::exp(module.held_out.LogFisherGreater()); });
    const std::vector<double> qvalues = AdjustForDiscoveries(pvalues);
    for (std::size_t i = 0; i < modules.size(); ++i) {
      v1::ModuleRow& row = *Next().add_modules();
      for (const auto& [motif, threshold] : modules[i].members) {
        const char* const comma = row.size() == 0 ? "" : ",";
        *row.mutable_motifs() += comma + motifs_[motif].id;
        *row.mutable_names() += comma + motifs_[motif].name;
        *row.mutable_thresholds() += fmt::format("{}{:.2f}", comma, threshold / kScoreUnitsPerBit);
        row.set_size(row.size() + 1);
      }
      row.set_error(static_cast<float>((1 - modules[i].searched.Excess()) / 2));
      row.set_held_out_error(static_cast<float>((1 - modules[i].held_out.Excess()) / 2));
      row.set_pvalue(pvalues[i]);
      row.set_qvalue(qvalues[i]);
    }
    return Ok();
  }

  Status Spacings() {
    ASSIGN_OR_RETURN(const auto pairs, CompareSpacings(ContrastOf(data_), matrices_, task_));
    for (const ComparedSamples& pair : pairs) {
      v1::SpacingRow& row = WithTest(pair, *Next().add_spacings());
      row.set_first(motifs_[pair.first].id);
      row.set_second(motifs_[pair.second].id);
      row.set_positive_median(static_cast<float>(MedianOf(pair.values[1])));
      row.set_negative_median(static_cast<float>(MedianOf(pair.values[0])));
    }
    return Ok();
  }

  Status Positions() {
    const auto tenths = [](std::span<const double> places) {
      std::array<int, 10> counts{};
      for (const double place : places) ++counts.at(static_cast<std::size_t>(place * 10));
      return fmt::to_string(fmt::join(counts, ","));
    };
    ASSIGN_OR_RETURN(const auto motifs, ComparePositions(ContrastOf(data_), matrices_, task_));
    for (const ComparedSamples& motif : motifs) {
      v1::PositionRow& row = WithTest(motif, *Next().add_positions());
      row.set_motif(motifs_[motif.first].id);
      row.set_positive_tenths(tenths(motif.values[1]));
      row.set_negative_tenths(tenths(motif.values[0]));
    }
    return Ok();
  }

  std::vector<v1::CompareSetsResponse> responses;

 private:
  // The message for the next row.
  v1::CompareSetsResponse& Next() { return rows_++ % 1000 == 0 ? responses.emplace_back() : responses.back(); }

  template <typename Row>
  static Row& WithTest(const ComparedSamples& samples, Row& row) {
    row.set_positives(std::ssize(samples.values[1]));
    row.set_negatives(std::ssize(samples.values[0]));
    row.set_statistic(static_cast<float>(samples.test.statistic));
    row.set_pvalue(samples.test.pvalue);
    row.set_qvalue(samples.qvalue);
    return row;
  }

  void AddEnrichment(const Enrichment& result, const Motif& motif, const std::string& group) {
    const auto share = [](std::int64_t with, std::int64_t all) {
      return (static_cast<double>(with) + 0.5) / (static_cast<double>(all) + 1);
    };
    const auto [positives_with, positives, negatives_with, negatives] = result.table;
    v1::EnrichmentRow& row = *Next().add_enrichments();
    row.set_motif(motif.id);
    row.set_name(motif.name);
    row.set_direction(result.table.Excess() > 0 ? "up" : "down");
    row.set_positives_with(positives_with);
    row.set_positives(positives);
    row.set_negatives_with(negatives_with);
    row.set_negatives(negatives);
    row.set_fold(static_cast<float>(share(positives_with, positives) / share(negatives_with, negatives)));
    row.set_pvalue(result.pvalue);
    row.set_qvalue(result.qvalue);
    row.set_error(static_cast<float>(result.best.table.BalancedError()));
    row.set_threshold(result.best.merit > 0 ? static_cast<float>(result.best.score / kScoreUnitsPerBit) : kNoScore);
    row.set_group(group);
  }

  const Dataset& data_;
  std::uint64_t seed_;
  std::span<const Motif> motifs_;
  std::span<const WeightMatrix> matrices_;
  Task& task_;
  std::size_t rows_ = 0;
};

}  // namespace

Status CheckComparison(const v1::CompareSetsRequest& settings, std::size_t motifs) {
  if (settings.analysis_case() == v1::CompareSetsRequest::ANALYSIS_NOT_SET) return BadInput("name an analysis");
  const bool needs_motifs = !settings.has_discover() && !settings.enrich().has_word_length();
  if (needs_motifs != (motifs > 0)) return BadInput("this analysis {} motifs", needs_motifs ? "needs" : "takes no");
  const DiscoveryOptions discovery = OptionsOf(settings.discover());
  if (!InRange(discovery.count, 1, 100) ||
      (settings.modules().has_count() && !InRange(settings.modules().count(), 1, 100))) {
    return BadInput("--count must be from 1 to 100");
  }
  if (!InRange(discovery.min_width, 6, discovery.max_width) || discovery.max_width > 30)
    return BadInput("the widths must be from 6 to 30, in order");
  if (settings.enrich().has_word_length() && !InRange(settings.enrich().word_length(), 3, 10))
    return BadInput("--words must be from 3 to 10");
  if (settings.has_spacing() && !settings.spacing().positions() && motifs > kMostSpacedMotifs) {
    return BadInput("spacing takes up to {} motifs; pick some with --motif", kMostSpacedMotifs);
  }
  return FromMessage(settings.sites()).status();
}

StatusOr<std::vector<v1::CompareSetsResponse>> CompareSets(const v1::CompareSetsRequest& settings, Examples& examples,
                                                           std::span<const Motif> motifs,
                                                           const TrainedModel* seed_model, Task& task) {
  ASSIGN_OR_RETURN(Dataset data, examples.Prepare(1, task));
  RETURN_IF_ERROR(GroupRelatives(data, task));
  const std::uint64_t seed = examples.history().seed();
  // Negatives that were drawn or shuffled match already.
  if (!settings.unmatched() && !examples.history().has_ratio()) {
    ASSIGN_OR_RETURN(data, MatchClasses(data, seed, task));
  }
  ASSIGN_OR_RETURN(SiteOptions options, FromMessage(settings.sites()));
  options.at_least_best = true;
  ASSIGN_OR_RETURN(const std::vector<WeightMatrix> matrices, MakeMatrices(motifs, options, task));
  Comparison comparison(data, seed, motifs, matrices, task);
  if (settings.has_discover()) RETURN_IF_ERROR(comparison.Discover(settings.discover(), seed_model));
  if (settings.has_enrich()) RETURN_IF_ERROR(comparison.Enrich(settings.enrich()));
  if (settings.has_modules()) RETURN_IF_ERROR(comparison.Modules(settings.modules()));
  if (settings.has_spacing())
    RETURN_IF_ERROR(settings.spacing().positions() ? comparison.Positions() : comparison.Spacings());
  return std::move(comparison.responses);
}

}  // namespace cistream
