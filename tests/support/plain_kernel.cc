#include "support/plain_kernel.h"

#include <cmath>
#include <string>
#include <vector>

#include "support/dna.h"

namespace cistream::test {
namespace {

struct PlainWord {
  std::string letters;
  std::string other_strand;
  double weight;
};

std::vector<PlainWord> WordsOf(const WordKernel& kernel, std::string_view sequence) {
  std::vector<PlainWord> words;
  const int count = static_cast<int>(sequence.size()) - kernel.word_length() + 1;
  for (int i = 0; i < count; ++i) {
    const std::string letters = Uppercase(sequence.substr(i, kernel.word_length()));
    if (letters.find_first_not_of("ACGT") != std::string::npos) continue;
    PlainWord& word = words.emplace_back(PlainWord{letters, OtherStrand(letters), 1});
    if (kernel.is_spectrum() && word.letters == word.other_strand) word.weight = std::sqrt(0.5);
    if (kernel.weighs_positions())
      word.weight = std::min(50.0, std::floor(50 * std::pow(2, -std::abs(i - count / 2) / 50.0) + 1));
  }
  return words;
}

}  // namespace

double PlainKernel(const WordKernel& kernel, std::string_view x, std::string_view y) {
  const auto pair_weight = [&](const std::string& a, const std::string& b) -> double {
    std::size_t mismatches = 0;
    for (std::size_t i = 0; i < a.size(); ++i) mismatches += a[i] != b[i] ? 1 : 0;
    return mismatches < kernel.pair_weights().size() ? kernel.pair_weights()[mismatches] : 0;
  };
  const std::vector<PlainWord> of_y = WordsOf(kernel, y);
  double sum = 0;
  for (const PlainWord& u : WordsOf(kernel, x)) {
    for (const PlainWord& v : of_y)
      sum += u.weight * v.weight * (pair_weight(u.letters, v.letters) + pair_weight(u.letters, v.other_strand));
  }
  return sum;
}

}  // namespace cistream::test
