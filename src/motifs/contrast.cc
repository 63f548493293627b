#include "motifs/contrast.h"

#include <algorithm>

#include "words/word_list.h"

namespace cistream {

std::vector<SiteSummary> Contrast::Summarise(const WeightMatrix& matrix, const ScanText& text) const {
  std::vector<SiteSummary> summaries(size());
  std::ranges::transform(sequences.spans(), summaries.begin(), [&](Span span) { return matrix.Summarise(text, span); });
  return summaries;
}

Threshold BestThreshold(const Contrast& contrast, std::span<const SiteSummary> summaries, std::int32_t least,
                        double (*merit)(const TwoByTwo&)) {
  // Scores are whole numbers in a small range, so counting them beats sorting.
  std::int32_t highest = kNoSite;
  std::int32_t lowest = std::numeric_limits<std::int32_t>::max();
  for (const SiteSummary& summary : summaries) {
    highest = std::max(highest, summary.best.score);
    if (summary.best.score >= least) lowest = std::min(lowest, summary.best.score);
  }
  Threshold best = {.table = contrast.Tabulate([](std::size_t /*i*/) { return false; })};
  if (highest < least) return best;
  std::vector<std::array<std::int32_t, 2>> at_loss(static_cast<std::size_t>(highest - lowest) + 1);
  for (std::size_t i = 0; i < summaries.size(); ++i) {
    if (summaries[i].best.score >= least)
      ++at_loss[highest - summaries[i].best.score][static_cast<std::size_t>(contrast.labels[i])];
  }
  TwoByTwo table = best.table;
  for (std::int32_t score = highest; const auto& [negatives, positives] : at_loss) {
    table.positives_with += positives;
    table.negatives_with += negatives;
    if (const double own = positives + negatives > 0 ? merit(table) : 0; own > best.merit) best = {score, table, own};
    --score;
  }
  return best;
}

std::vector<WordTally> TallyWords(const Contrast& contrast, WordShape shape) {
  struct Counts {
    std::uint32_t last_sequence = 0;  // from 1
    std::array<std::int32_t, 2> by_label{};
  };
  std::vector<Counts> counts(TableSize(shape.letters));
  const int length = shape.letters + shape.gap;
  const std::uint64_t tail_mask = TableSize(shape.letters / 2) - 1;
  const std::uint64_t head_mask = (TableSize(shape.letters) - 1) & ~tail_mask;
  const auto without_gap = [&](std::uint64_t word) {
    return (word >> (2 * shape.gap) & head_mask) | (word & tail_mask);
  };
  for (std::uint32_t i = 0; i < contrast.size(); ++i) {
    const auto label = static_cast<std::size_t>(contrast.labels[i]);
    std::uint64_t forward = 0;
    std::uint64_t reverse = 0;
    int known = 0;
    for (const Base base : contrast.sequences[i]) {
      known = (base & kUnknown) != 0 ? 0 : known + 1;
      forward = forward << 2 | (base & kLetterBits);
      reverse = reverse >> 2 | static_cast<std::uint64_t>(~base & kLetterBits) << (2 * length - 2);
      if (known < length) continue;
      Counts& word = counts[std::min(without_gap(forward), without_gap(reverse))];
      word.by_label[label] += std::exchange(word.last_sequence, i + 1) != i + 1 ? 1 : 0;
    }
  }
  const TwoByTwo sizes = contrast.Tabulate([](std::size_t /*i*/) { return false; });
  std::vector<WordTally> tallies;
  for (std::uint32_t code = 0; code < counts.size(); ++code) {
    if (counts[code].last_sequence != 0)
      tallies.push_back({code, {counts[code].by_label[1], sizes.positives, counts[code].by_label[0], sizes.negatives}});
  }
  return tallies;
}

std::string SpellWord(std::uint32_t code, WordShape shape) {
  return Spell(code, shape.letters).insert(shape.letters / 2, shape.gap, 'N');
}

}  // namespace cistream
