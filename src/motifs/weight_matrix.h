#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "base/task.h"
#include "formats/motif_file.h"
#include "motifs/site_filter.h"

namespace cistream {

// Scores are log2 odds in whole hundredths of a bit, which makes their p-values exact.
inline constexpr double kScoreUnitsPerBit = 100;
inline constexpr std::int32_t kNoSite = std::numeric_limits<std::int32_t>::min();

struct SiteOptions {
  double pvalue = 1e-4;    // per strand and position; 0 if only best scores are wanted
  double gc = 0.5;         // of the background, which is the same on both strands
  double pseudocount = 1;  // sites, shared among the bases as the background is
  // A short motif's best word may be too common for `pvalue`. This makes that word a site all the same.
  bool at_least_best = false;
};

Status CheckSiteOptions(const SiteOptions& options);

MotifColumn BackgroundOf(double gc);

struct Site {
  std::int64_t start = 0;  // on the forward strand, whichever the site is on
  std::int32_t score = kNoSite;
  std::uint32_t motif : 31 = 0;
  std::uint32_t reverse : 1 = 0;
};

struct SiteSummary {
  Site best;  // whether or not it reaches the threshold; the first of equals
  std::int32_t count = 0;
};

// A motif made ready to scan. Immutable.
class WeightMatrix {
 public:
  // Both have been checked. `index` is what its sites have as their motif.
  WeightMatrix(const Motif& motif, const SiteOptions& options, std::uint32_t index = 0);

  [[nodiscard]] int width() const { return static_cast<int>(weights_.size()); }
  // That a position of the background starts a site on one strand.
  [[nodiscard]] double site_chance() const { return tail_.empty() ? 0 : tail_.back(); }

  // The chance that a word of the background scores as well as this site does.
  [[nodiscard]] double PValue(const Site& site) const {
    return tail_[static_cast<std::size_t>(best_score_ - site.score)];
  }

  // Appends the sites that lie within `span` and reach the threshold, by position.
  void FindSites(const ScanText& text, Span span, std::vector<Site>& sites) const;

  // Counts them, and finds the best site.
  [[nodiscard]] SiteSummary Summarise(const ScanText& text, Span span) const;

 private:
  void FindTail(const MotifColumn& background, double pvalue, bool at_least_best);
  void MakeFilter();

  template <typename Perhaps, typename Visit>
  void ForEachCandidate(const ScanText& text, Span span, const Perhaps& perhaps, const Visit& visit) const;

  std::vector<std::array<std::int32_t, 4>> weights_;
  std::uint32_t index_;
  std::int32_t best_score_ = 0;
  std::vector<double> tail_;  // the chance of losing at most this much against the best score, as far as the threshold
  std::int32_t loss_per_step_ = 1;  // of the filter
  std::vector<PairLosses> filter_;
};

// A matrix for each motif.
StatusOr<std::vector<WeightMatrix>> MakeMatrices(std::span<const Motif> motifs, const SiteOptions& options,
                                                 const Task& task);

// The sites of all, by start, motif and strand.
std::vector<Site> FindAllSites(std::span<const WeightMatrix> matrices, const ScanText& text, Span span);

}  // namespace cistream
