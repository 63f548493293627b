#include "motifs/discovery.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "base/parallel.h"
#include "motifs/comparison.h"

namespace cistream {
namespace {

constexpr std::size_t kSeedsPerShape = 4;
constexpr std::size_t kGappedSeeds = 6;
constexpr std::size_t kGivenSeedsPerRound = 8;
constexpr std::size_t kFinalists = 4;
constexpr int kFirstRefinements = 2;
constexpr int kMostRefinements = 12;
constexpr int kFlank = 4;                 // positions that a motif may gain on each side per refinement
constexpr double kInformativeBits = 0.1;  // that a position at an end must have

struct Candidate {
  Motif motif;
  Threshold threshold;  // whose merit is a z-score
  std::vector<SiteSummary> sites;
};

// One round's view of the sequences.
class Search {
 public:
  Search(const Contrast& contrast, const DiscoveryOptions& options, double gc)
      : contrast_(contrast), text_(contrast.sequences.bases()), options_(options), gc_(gc) {}

  [[nodiscard]] Candidate Evaluate(Motif motif) const {
    std::vector<SiteSummary> sites = contrast_.Summarise(WeightMatrix(motif, {.pvalue = 0, .gc = gc_}), text_);
    const Threshold threshold =
        BestThreshold(contrast_, sites, 1, [](const TwoByTwo& table) { return table.ZScore(); });
    return {std::move(motif), threshold, std::move(sites)};
  }

  // Stops when a refinement no longer tells the classes apart better. A word always becomes a matrix.
  void Refine(Candidate& candidate, int times) const {
    for (; times > 0 && candidate.threshold.merit > 0; --times) {
      Candidate next = Evaluate(Trim(CountSites(candidate)));
      if (next.threshold.merit <= candidate.threshold.merit && !candidate.motif.is_word) return;
      candidate = std::move(next);
    }
  }

 private:
  // The bases of the sites and their flanks. Chance sites would pull a matrix towards itself, so most of what the
  // negatives have is taken away.
  [[nodiscard]] std::vector<MotifColumn> CountSites(const Candidate& candidate) const {
    const TwoByTwo& table = candidate.threshold.table;
    const double negative_weight = -0.8 * static_cast<double>(table.positives) / static_cast<double>(table.negatives);
    const int flank = std::max(kFlank, (options_.min_width - candidate.motif.width() + 1) / 2);
    const int width = candidate.motif.width() + 2 * flank;
    std::vector<MotifColumn> counts(static_cast<std::size_t>(width));
    for (std::size_t i = 0; i < contrast_.size(); ++i) {
      const Site& site = candidate.sites[i].best;
      if (site.score < candidate.threshold.score) continue;
      const Span sequence = contrast_.sequences.spans()[i];
      const double weight = contrast_.labels[i] == Label::kPositive ? 1 : negative_weight;
      for (int column = 0; column < width; ++column) {
        const std::int64_t position = site.start - flank + (site.reverse != 0 ? width - 1 - column : column);
        if (position < sequence.start || position >= sequence.end || (text_.bases()[position] & kUnknown) != 0)
          continue;
        counts[column][(text_.bases()[position] ^ (site.reverse != 0 ? 3 : 0)) & kLetterBits] += weight;
      }
    }
    const double sites =
        static_cast<double>(table.positives_with) + negative_weight * static_cast<double>(table.negatives_with);
    for (MotifColumn& column : counts) {
      for (std::size_t base = 0; base < 4; ++base)
        column[base] = std::max(column[base], 0.0) + (0.5 + 0.01 * sites) * BackgroundOf(gc_)[base];
      column = Frequencies(column);
      for (double& share : column) share *= sites;
    }
    return counts;
  }

  // Keeps the stretch of an allowed width whose positions are most informative, beyond what sampling alone gives.
  [[nodiscard]] Motif Trim(const std::vector<MotifColumn>& counts) const {
    std::vector<double> gain_before = {0};
    for (const MotifColumn& column : counts) {
      double bits = 0;
      for (std::size_t base = 0; base < 4; ++base)
        bits += Frequencies(column)[base] * std::log2(Frequencies(column)[base] / BackgroundOf(gc_)[base]);
      const double noise = 3 / (std::numbers::ln2 * std::accumulate(column.begin(), column.end(), 0.0));
      gain_before.push_back(gain_before.back() + bits - kInformativeBits - noise);
    }
    Span best = {0, options_.min_width};
    for (std::int64_t start = 0; start < std::ssize(counts); ++start) {
      for (std::int64_t end = start + options_.min_width;
           end <= std::min(std::ssize(counts), start + options_.max_width); ++end) {
        if (gain_before[end] - gain_before[start] > gain_before[best.end] - gain_before[best.start])
          best = {start, end};
      }
    }
    return {.counts = {counts.begin() + best.start, counts.begin() + best.end}};
  }

  const Contrast& contrast_;
  ScanText text_;
  const DiscoveryOptions& options_;
  double gc_;
};

// The most enriched words of 6 to 8 letters, and of two triples around a gap, which is how dimers bind.
std::vector<std::string> SeedWords(const Contrast& contrast, int max_width) {
  std::vector<WordShape> shapes = {{6, 0}, {7, 0}, {8, 0}};
  for (int gap = 1; gap <= std::min(11, max_width - 6); ++gap) shapes.push_back({6, gap});
  std::vector<std::vector<std::pair<double, std::string>>> best(shapes.size());
  ParallelFor(shapes.size(), 1, [&](std::size_t shape, std::size_t /*end*/) {
    std::vector<std::pair<double, std::uint32_t>> words;
    for (const WordTally& word : TallyWords(contrast, shapes[shape]))
      words.emplace_back(-word.table.ZScore(), word.code);
    const auto top = std::span(words).first(std::min(words.size(), kSeedsPerShape));
    std::ranges::partial_sort(words, words.begin() + std::ssize(top));
    for (const auto& [merit, code] : top) best[shape].emplace_back(merit, SpellWord(code, shapes[shape]));
  });
  std::vector<std::pair<double, std::string>> plain;
  std::vector<std::pair<double, std::string>> gapped;
  for (std::size_t shape = 0; shape < shapes.size(); ++shape)
    std::ranges::copy(best[shape], std::back_inserter(shapes[shape].gap == 0 ? plain : gapped));
  std::ranges::sort(gapped);
  std::copy_n(gapped.begin(), std::min(gapped.size(), kGappedSeeds), std::back_inserter(plain));
  std::vector<std::string> seeds(plain.size());
  std::ranges::transform(plain, seeds.begin(), [](const auto& seed) { return seed.second; });
  return seeds;
}

StatusOr<Candidate> BestCandidate(const Search& search, std::span<const std::string> seeds, const Task& task) {
  std::vector<Candidate> candidates(std::max<std::size_t>(1, seeds.size()));
  const auto by_merit = [&] {
    std::ranges::stable_sort(candidates, std::greater(), [](const Candidate& one) { return one.threshold.merit; });
  };
  RETURN_IF_ERROR(ParallelTry(seeds.size(), 1, [&](std::size_t i) -> Status {
    ASSIGN_OR_RETURN(Motif word, MotifOfWord(seeds[i]));
    search.Refine(candidates[i] = search.Evaluate(std::move(word)), kFirstRefinements);
    return task.Check();
  }));
  by_merit();
  RETURN_IF_ERROR(ParallelTry(std::min(kFinalists, candidates.size()), 1, [&](std::size_t i) {
    search.Refine(candidates[i], kMostRefinements);
    return task.Check();
  }));
  by_merit();
  return std::move(candidates[0]);
}

// Makes every site that reaches the threshold unknown, and counts the sequences that had one.
TwoByTwo HideSites(Contrast& contrast, const WeightMatrix& matrix, std::int32_t threshold) {
  return contrast.Tabulate([&](std::size_t i) {
    const std::span<Base> bases = contrast.sequences.Edit(i);
    constexpr int kMostSites = 100;  // a long tandem repeat would take as many scans as it has sites
    for (int hidden = 0; hidden < kMostSites; ++hidden) {
      const Site best = matrix.Summarise(ScanText(bases), {0, std::ssize(bases)}).best;
      if (best.score < threshold) return hidden > 0;
      std::fill_n(bases.begin() + best.start, matrix.width(), kUnknown);
    }
    return true;
  });
}

double LogPValueOfBoth(const DiscoveredMotif& found) {
  const auto [a, b, c, d] = found.held_out;
  return TwoByTwo{found.searched.positives_with + a, found.searched.positives + b, found.searched.negatives_with + c,
                  found.searched.negatives + d}
      .LogFisherGreater();
}

}  // namespace

StatusOr<std::vector<DiscoveredMotif>> DiscoverMotifs(Contrast searched, Contrast held_out,
                                                      const DiscoveryOptions& options, Task& task) {
  const double gc = std::clamp(GcFraction(searched.sequences.bases()), 0.2, 0.8);
  std::vector<DiscoveredMotif> found;
  std::span<const std::string> given = options.seeds;
  int failures = 0;
  for (int round = 0; std::ssize(found) < options.count && round < 3 * options.count + 5 && failures < 3; ++round) {
    task.Progress("discovering", static_cast<double>(found.size()) / options.count);
    std::vector<std::string> seeds = SeedWords(searched, options.max_width);
    for (std::size_t i = 0; i < kGivenSeedsPerRound && !given.empty(); ++i, given = given.subspan(1))
      seeds.push_back(given[0]);
    ASSIGN_OR_RETURN(Candidate best, BestCandidate(Search(searched, options, gc), seeds, task));
    if (best.threshold.merit <= 0) break;
    const WeightMatrix matrix(best.motif, {.pvalue = 0, .gc = gc});
    DiscoveredMotif motif = {std::move(best.motif), HideSites(searched, matrix, best.threshold.score),
                             HideSites(held_out, matrix, best.threshold.score)};
    const MotifShape shape(motif.motif);
    if (std::ranges::any_of(
            found, [&](const DiscoveredMotif& earlier) { return AreSimilar(MotifShape(earlier.motif), shape); }))
      continue;
    motif.evalue = std::exp(motif.held_out.LogFisherGreater());
    failures = options.only_significant && motif.evalue * static_cast<double>(found.size() + 1) > kSignificantEvalue
                   ? failures + 1
                   : 0;
    found.push_back(std::move(motif));
  }

  for (DiscoveredMotif& motif : found) motif.evalue *= static_cast<double>(found.size());
  if (options.only_significant)
    std::erase_if(found, [](const DiscoveredMotif& motif) { return motif.evalue > kSignificantEvalue; });
  std::ranges::stable_sort(found, {}, [](const DiscoveredMotif& motif) {
    return std::pair(motif.evalue > kSignificantEvalue, LogPValueOfBoth(motif));
  });
  for (std::size_t i = 0; i < found.size(); ++i) {
    found[i].motif.name = ConsensusOf(found[i].motif);
    found[i].motif.id = fmt::format("{}-{}", i + 1, found[i].motif.name);
  }
  return found;
}

}  // namespace cistream
