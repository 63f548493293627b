#include "analysis/top_words.h"

#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <cmath>

#include "model/word_model.h"

namespace cistream {

StatusOr<RankedWords> RankWords(const Model& model, std::optional<std::size_t> top, std::optional<std::size_t> bottom) {
  if (model.words() == nullptr) return BadInput("this model has no word weights");
  const WordTable& table = model.words()->table();
  std::vector<WeightedWord> words = WeighWords(table);
  std::erase_if(words, [](WeightedWord word) { return !std::isfinite(word.weight); });
  const auto before = [](WeightedWord a, WeightedWord b) {
    return static_cast<bool>(static_cast<int>(a.weight > b.weight) |
                             (static_cast<int>(a.weight == b.weight) & static_cast<int>(a.word < b.word)));
  };
  if ((top || bottom) && top.value_or(0) + bottom.value_or(0) < words.size()) {
    const auto top_end = words.begin() + static_cast<std::ptrdiff_t>(top.value_or(0));
    const auto bottom_begin = words.end() - static_cast<std::ptrdiff_t>(bottom.value_or(0));
    std::partial_sort(words.begin(), top_end, words.end(), before);
    if (bottom) std::nth_element(top_end, bottom_begin, words.end(), before);
    words.erase(top_end, bottom_begin);
  }
  boost::sort::pdqsort_branchless(words.begin(), words.end(), before);
  return RankedWords{table.kernel().word_length(), std::move(words)};
}

}  // namespace cistream
