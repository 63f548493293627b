#include "motifs/weight_matrix.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

#include "base/parallel.h"

namespace cistream {

Status CheckSiteOptions(const SiteOptions& options) {
  if (!InRange(options.pvalue, 1e-30, 0.5)) return BadInput("--pvalue must be from 1e-30 to 0.5");
  if (!InRange(options.gc, 0.05, 0.95)) return BadInput("--gc must be from 0.05 to 0.95");
  if (!InRange(options.pseudocount, 1e-6, 1e6)) return BadInput("--pseudocount must be from 1e-6 to 1e6");
  return Ok();
}

MotifColumn BackgroundOf(double gc) { return {(1 - gc) / 2, gc / 2, gc / 2, (1 - gc) / 2}; }

WeightMatrix::WeightMatrix(const Motif& motif, const SiteOptions& options, std::uint32_t index) : index_(index) {
  const MotifColumn background = BackgroundOf(options.gc);
  for (MotifColumn column : motif.counts) {
    // A word's letters all score alike, so that exactly its matches have the best score.
    for (std::size_t base = 0; base < 4; ++base) {
      if (motif.is_word && column[base] > 0) column[base] = 1000 * background[base];
      column[base] += options.pseudocount * background[base];
    }
    auto& weights = weights_.emplace_back();
    for (std::size_t base = 0; base < 4; ++base) {
      weights[base] = static_cast<std::int32_t>(
          std::lround(kScoreUnitsPerBit * std::log2(Frequencies(column)[base] / background[base])));
    }
    best_score_ += std::ranges::max(weights);
  }
  if (options.pvalue > 0)
    FindTail(background, motif.is_word ? 0 : options.pvalue, motif.is_word || options.at_least_best);
  MakeFilter();
}

// Only the top of the distribution matters, so it is computed for losses up to a limit, which doubles until it is
// enough.
void WeightMatrix::FindTail(const MotifColumn& background, double pvalue, bool at_least_best) {
  std::vector<double> next;
  for (std::size_t limit = std::max(100, best_score_ - 500);; limit *= 2) {
    tail_.assign(limit, 0);
    tail_[0] = 1;
    for (const auto& weights : weights_) {
      next.assign(limit, 0);
      for (std::size_t base = 0; base < 4; ++base) {
        const auto loss = static_cast<std::size_t>(std::ranges::max(weights) - weights[base]);
        const double chance = background[base];
        for (std::size_t total = loss; total < limit; ++total) next[total] += chance * tail_[total - loss];
      }
      tail_.swap(next);
    }
    std::partial_sum(tail_.begin(), tail_.end(), tail_.begin());
    if (tail_.back() > pvalue) break;
  }
  const auto passing = std::ranges::upper_bound(tail_, pvalue) - tail_.begin();
  tail_.resize(std::max<std::size_t>(passing, at_least_best ? 1 : 0));
  tail_.shrink_to_fit();
}

void WeightMatrix::MakeFilter() {
  // A byte must reach past the threshold, and as far down as best scores usually lie.
  loss_per_step_ = std::max(static_cast<std::int32_t>(tail_.size()), std::min(best_score_ * 3 / 2, 5000)) / 250 + 1;
  const auto loss = [&](int position, int base, bool reverse) {
    if (position >= width()) return 0;
    const auto& weights = weights_[reverse ? width() - 1 - position : position];
    return std::ranges::max(weights) - weights[reverse ? 3 - base : base];
  };
  for (int position = 0; position < width(); position += 2) {
    PairLosses& losses = filter_.emplace_back();
    for (int pair = 0; pair < 16; ++pair) {
      for (const bool reverse : {false, true}) {
        const int steps = (loss(position, pair / 4, reverse) + loss(position + 1, pair % 4, reverse)) / loss_per_step_;
        (reverse ? losses.reverse : losses.forward)[pair] = static_cast<std::uint8_t>(std::min(steps, 255));
      }
    }
  }
}

// Visits both strands of each place that may reach the threshold, or may be the best if that loses at most perhaps().
template <typename Perhaps, typename Visit>
void WeightMatrix::ForEachCandidate(const ScanText& text, Span span, const Perhaps& perhaps, const Visit& visit) const {
  const int surely = tail_.empty() ? -1 : (static_cast<int>(tail_.size()) - 1) / loss_per_step_;
  std::array<std::uint16_t, kMostFilteredSites> offsets;
  text.ForEachKnownPart(span, [&](Span part) {
    for (std::int64_t first = part.start; first + width() <= part.end; first += kMostFilteredSites) {
      const auto count = std::min<std::size_t>(kMostFilteredSites, part.end - width() + 1 - first);
      const std::size_t found = FilterSites(filter_, text.pairs() + first, count, surely, perhaps(), offsets.data());
      for (const std::uint16_t offset : std::span(offsets).first(found)) {
        const Base* const letters = text.bases().data() + first + offset;
        std::int32_t forward = 0;
        std::int32_t reverse = 0;
        for (std::size_t i = 0; i < weights_.size(); ++i) {
          forward += weights_[i][letters[i] & kLetterBits];
          reverse += weights_[weights_.size() - 1 - i][~letters[i] & kLetterBits];
        }
        visit(Site{first + offset, forward, index_, 0});
        visit(Site{first + offset, reverse, index_, 1});
      }
    }
  });
}

void WeightMatrix::FindSites(const ScanText& text, Span span, std::vector<Site>& sites) const {
  if (tail_.empty()) return;
  ForEachCandidate(
      text, span, [] { return -1; },
      [&](const Site& site) {
        if (best_score_ - site.score < std::ssize(tail_)) sites.push_back(site);
      });
}

SiteSummary WeightMatrix::Summarise(const ScanText& text, Span span) const {
  SiteSummary summary;
  const auto to_beat = [&] {
    return summary.best.score == kNoSite ? 255 : (best_score_ - summary.best.score) / loss_per_step_;
  };
  ForEachCandidate(text, span, to_beat, [&](const Site& site) {
    summary.count += best_score_ - site.score < std::ssize(tail_) ? 1 : 0;
    if (site.score > summary.best.score) summary.best = site;
  });
  return summary;
}

StatusOr<std::vector<WeightMatrix>> MakeMatrices(std::span<const Motif> motifs, const SiteOptions& options,
                                                 const Task& task) {
  std::vector<std::optional<WeightMatrix>> made(motifs.size());
  RETURN_IF_ERROR(ParallelTry(motifs.size(), 16, [&](std::size_t i) {
    made[i].emplace(motifs[i], options, static_cast<std::uint32_t>(i));
    return task.Check();
  }));
  std::vector<WeightMatrix> matrices;
  matrices.reserve(made.size());
  for (auto& matrix : made) matrices.push_back(*std::move(matrix));
  return matrices;
}

std::vector<Site> FindAllSites(std::span<const WeightMatrix> matrices, const ScanText& text, Span span) {
  std::vector<Site> all;
  std::vector<Site> found;
  std::vector<std::size_t> places;
  // All motifs take one stretch while it is in cache. Their sites, which come by motif, are then counted into place.
  for (std::int64_t first = span.start; first < span.end; first += kMostFilteredSites) {
    const std::int64_t end = std::min(span.end, first + std::int64_t{kMostFilteredSites});
    found.clear();
    for (const WeightMatrix& matrix : matrices)
      matrix.FindSites(text, {first, std::min(span.end, end + matrix.width() - 1)}, found);
    if (found.size() < 64) {
      std::ranges::sort(found, {}, [](const Site& site) { return std::tuple(site.start, site.motif, site.reverse); });
      all.insert(all.end(), found.begin(), found.end());
      continue;
    }
    places.assign(static_cast<std::size_t>(end - first) + 1, 0);
    places[0] = all.size();
    for (const Site& site : found) ++places[site.start - first + 1];
    std::partial_sum(places.begin(), places.end(), places.begin());
    all.resize(places.back());
    for (const Site& site : found) all[places[site.start - first]++] = site;
  }
  return all;
}

}  // namespace cistream
