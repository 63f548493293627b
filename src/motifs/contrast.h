#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "dna/sequence_set.h"
#include "learn/folds.h"
#include "learn/statistics.h"
#include "motifs/weight_matrix.h"

namespace cistream {

// Two classes of sequences to tell apart.
struct Contrast {
  SequenceSet sequences;
  std::vector<Label> labels;

  [[nodiscard]] std::size_t size() const { return labels.size(); }

  void Add(Bases bases, Label label) {
    sequences.Add(bases);
    labels.push_back(label);
  }

  // Counts the sequences for which has(index) holds.
  template <typename Has>
  [[nodiscard]] TwoByTwo Tabulate(const Has& has) const {
    TwoByTwo table;
    for (std::size_t i = 0; i < size(); ++i) {
      const bool positive = labels[i] == Label::kPositive;
      ++(positive ? table.positives : table.negatives);
      if (has(i)) ++(positive ? table.positives_with : table.negatives_with);
    }
    return table;
  }

  // A summary for each sequence. `text` is that of all the bases.
  [[nodiscard]] std::vector<SiteSummary> Summarise(const WeightMatrix& matrix, const ScanText& text) const;
};

struct Threshold {
  std::int32_t score = std::numeric_limits<std::int32_t>::max();
  TwoByTwo table;  // of the sequences whose best site reaches it
  double merit = 0;
};

// The threshold on best scores, of `least` or more, whose table has the highest merit above 0.
Threshold BestThreshold(const Contrast& contrast, std::span<const SiteSummary> summaries, std::int32_t least,
                        double (*merit)(const TwoByTwo&));

// A word of two equal halves around a gap, or with no gap, of any length up to 12.
struct WordShape {
  int letters = 0;
  int gap = 0;
};

struct WordTally {
  std::uint32_t code = 0;  // its letters in base 4, on the lesser strand
  TwoByTwo table;
};

// How many sequences of each class have each word that any has.
std::vector<WordTally> TallyWords(const Contrast& contrast, WordShape shape);

// With N in the gap.
std::string SpellWord(std::uint32_t code, WordShape shape);

}  // namespace cistream
