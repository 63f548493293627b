#include "motifs/enrichment.h"

#include <algorithm>
#include <atomic>
#include <cmath>

#include "base/parallel.h"

namespace cistream {
namespace {

std::vector<Enrichment> Tested(std::vector<Enrichment> results) {
  std::vector<double> pvalues(results.size());
  ParallelFor(results.size(), 256, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) pvalues[i] = results[i].pvalue = results[i].table.FisherTwoSided();
  });
  const std::vector<double> qvalues = AdjustForDiscoveries(pvalues);
  for (std::size_t i = 0; i < results.size(); ++i) results[i].qvalue = qvalues[i];
  // The z-score orders those whose p-values are too small for a double.
  std::ranges::stable_sort(results, {},
                           [](const Enrichment& one) { return std::pair(one.pvalue, -std::abs(one.table.ZScore())); });
  return results;
}

}  // namespace

StatusOr<std::vector<Enrichment>> EnrichMotifs(const Contrast& contrast, std::span<const WeightMatrix> matrices,
                                               Task& task) {
  const ScanText text(contrast.sequences.bases());
  std::vector<Enrichment> results(matrices.size());
  std::atomic<double> done = 0;
  RETURN_IF_ERROR(ParallelTry(matrices.size(), 1, [&](std::size_t motif) {
    const std::vector<SiteSummary> sites = contrast.Summarise(matrices[motif], text);
    results[motif] = {.motif = motif,
                      .table = contrast.Tabulate([&](std::size_t i) { return sites[i].count > 0; }),
                      .best = BestThreshold(contrast, sites, kNoSite + 1,
                                            [](const TwoByTwo& table) { return std::abs(table.Excess()); })};
    task.Progress("scanning", (done += 1) / static_cast<double>(matrices.size()));
    return task.Check();
  }));
  return Tested(std::move(results));
}

std::vector<Enrichment> EnrichWords(const Contrast& contrast, int length) {
  std::vector<Enrichment> results;
  for (const WordTally& word : TallyWords(contrast, {length, 0}))
    results.push_back({.motif = word.code, .table = word.table, .best = {.table = word.table}});
  return Tested(std::move(results));
}

}  // namespace cistream
