#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "model/model.h"
#include "words/word_list.h"

namespace cistream {

struct RankedWords {
  int word_length = 0;
  std::vector<WeightedWord> words;  // highest weight first, and alphabetical among equals
};

// The `top` highest and `bottom` lowest words of a model; all of them if neither is given.
StatusOr<RankedWords> RankWords(const Model& model, std::optional<std::size_t> top, std::optional<std::size_t> bottom);

}  // namespace cistream
