#include "words/word_list.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace cistream {
namespace {

// For each way to fill `count` positions of a word from `first` on, with the others A: the word's code, and the
// spelling of its reverse complement. Both are linear under XOR, so two short tables give them for every word.
struct PartialWord {
  WordCode code;
  Spelling other_strand;
};

std::vector<PartialWord> PartialWords(int word_length, int first, int count) {
  std::vector<PartialWord> parts;
  for (Spelling part = 0; part < TableSize(count); ++part) {
    const std::vector<Base> word = EncodeBases(Spell(part << (2 * (word_length - first - count)), word_length));
    Spelling other_strand = 0;
    for (const Base base : ReverseComplement(word)) other_strand = other_strand * 4 + base;
    parts.push_back({CodeOfWord(word), other_strand});
  }
  return parts;
}

}  // namespace

std::string Spell(Spelling word, int word_length) {
  std::string letters(word_length, 'A');
  for (int i = word_length - 1; i >= 0; --i, word /= 4) letters[i] = "ACGT"[word % 4];
  return letters;
}

void ForEachWord(int word_length, const std::function<void(Spelling, WordCode)>& visit) {
  const std::vector<PartialWord> heads = PartialWords(word_length, 0, word_length / 2);
  const std::vector<PartialWord> tails = PartialWords(word_length, word_length / 2, word_length - word_length / 2);
  const PartialWord all_a = heads[0];
  Spelling word = 0;
  for (const PartialWord& head : heads) {
    for (const PartialWord& tail : tails) {
      if (word <= (head.other_strand ^ tail.other_strand ^ all_a.other_strand)) {
        const WordCode code = head.code ^ tail.code ^ all_a.code;
        visit(word, std::min(code, Mirror(code, word_length)));
      }
      ++word;
    }
  }
}

std::vector<WeightedWord> WeighWords(const WordTable& table) {
  const WordKernel& kernel = table.kernel();
  const int length = kernel.word_length();
  // A lone word's G(x, x) depends only on its mismatches with its own reverse complement.
  std::array<float, kMaxWordLength + 1> inverse_norms{};
  const std::span<const float> pair_weights = kernel.pair_weights();
  for (std::size_t m = 0; m < inverse_norms.size(); ++m) {
    const float across_strands = m < pair_weights.size() && !kernel.is_spectrum() ? pair_weights[m] : 0;
    inverse_norms[m] = 1 / std::sqrt(pair_weights[0] + across_strands);
  }
  std::vector<WeightedWord> words;
  words.reserve(TableSize(length) / 2 + TableSize(length / 2));
  ForEachWord(length, [&](Spelling word, WordCode code) {
    words.push_back({word, table.weights()[code] * inverse_norms[NonZeroDigits(code ^ Mirror(code, length))]});
  });
  return words;
}

}  // namespace cistream
