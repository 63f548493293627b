#include "motifs/spacing.h"

#include <algorithm>

#include "base/parallel.h"

namespace cistream {
namespace {

StatusOr<std::vector<ComparedSamples>> TestSamples(std::vector<ComparedSamples> samples, const Task& task) {
  std::vector<double> pvalues(samples.size());
  RETURN_IF_ERROR(ParallelTry(samples.size(), 1, [&](std::size_t i) {
    samples[i].test = KolmogorovSmirnov(samples[i].values[0], samples[i].values[1]);
    pvalues[i] = samples[i].test.pvalue;
    return task.Check();
  }));
  const std::vector<double> qvalues = AdjustForDiscoveries(pvalues);
  for (std::size_t i = 0; i < samples.size(); ++i) samples[i].qvalue = qvalues[i];
  std::ranges::stable_sort(samples, {}, [](const ComparedSamples& one) { return one.test.pvalue; });
  return samples;
}

// From the end of a site of `before`, which are `width` wide, to the next start of one of `after`.
std::int64_t LeastGap(std::span<const Site> before, int width, std::span<const Site> after) {
  std::int64_t least = std::numeric_limits<std::int64_t>::max();
  for (const Site& site : before) {
    const auto next = std::ranges::lower_bound(after, site.start + width, {}, &Site::start);
    if (next != after.end()) least = std::min(least, next->start - site.start - width);
  }
  return least;
}

}  // namespace

StatusOr<std::vector<ComparedSamples>> CompareSpacings(const Contrast& contrast, std::span<const WeightMatrix> matrices,
                                                       const Task& task) {
  std::vector<ComparedSamples> pairs;
  for (std::size_t first = 0; first < matrices.size(); ++first) {
    for (std::size_t second = first; second < matrices.size(); ++second) pairs.push_back({first, second});
  }
  const ScanText text(contrast.sequences.bases());
  std::vector<std::vector<Site>> sites(matrices.size());
  for (std::size_t i = 0; i < contrast.size(); ++i) {
    RETURN_IF_ERROR(task.Check());
    for (std::size_t motif = 0; motif < matrices.size(); ++motif) {
      sites[motif].clear();
      matrices[motif].FindSites(text, contrast.sequences.spans()[i], sites[motif]);
    }
    for (ComparedSamples& pair : pairs) {
      const std::int64_t gap = std::min(LeastGap(sites[pair.first], matrices[pair.first].width(), sites[pair.second]),
                                        LeastGap(sites[pair.second], matrices[pair.second].width(), sites[pair.first]));
      if (gap < std::ssize(contrast.sequences[i]))
        pair.values[static_cast<std::size_t>(contrast.labels[i])].push_back(static_cast<double>(gap));
    }
  }
  return TestSamples(std::move(pairs), task);
}

StatusOr<std::vector<ComparedSamples>> ComparePositions(const Contrast& contrast,
                                                        std::span<const WeightMatrix> matrices, const Task& task) {
  const ScanText text(contrast.sequences.bases());
  std::vector<ComparedSamples> motifs(matrices.size());
  RETURN_IF_ERROR(ParallelTry(matrices.size(), 1, [&](std::size_t motif) {
    motifs[motif].first = motifs[motif].second = motif;
    std::vector<Site> sites;
    for (std::size_t i = 0; i < contrast.size(); ++i) {
      const Span sequence = contrast.sequences.spans()[i];
      sites.clear();
      matrices[motif].FindSites(text, sequence, sites);
      if (sites.empty()) continue;
      // All sites of a word tie, so always taking the first would lean to the left.
      std::ranges::rotate(sites, sites.begin() + static_cast<std::ptrdiff_t>(i % sites.size()));
      const double middle = static_cast<double>(std::ranges::max(sites, {}, &Site::score).start - sequence.start) +
                            matrices[motif].width() / 2.0;
      motifs[motif].values[static_cast<std::size_t>(contrast.labels[i])].push_back(
          middle / static_cast<double>(sequence.length()));
    }
    return task.Check();
  }));
  return TestSamples(std::move(motifs), task);
}

}  // namespace cistream
