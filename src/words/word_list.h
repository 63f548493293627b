#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "words/word_table.h"

namespace cistream {

// A word as a number in base 4, first base highest, so that numeric order is alphabetical.
using Spelling = std::uint32_t;

std::string Spell(Spelling word, int word_length);

// Calls visit(word, its canonical code) for each word that is not after its reverse complement, alphabetically.
void ForEachWord(int word_length, const std::function<void(Spelling, WordCode)>& visit);

struct WeightedWord {
  Spelling word = 0;
  float weight = 0;
};

// Each of those words with what the table gives it as a sequence of its own: Sum(word) / norm(word).
std::vector<WeightedWord> WeighWords(const WordTable& table);

}  // namespace cistream
