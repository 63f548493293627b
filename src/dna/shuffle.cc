#include "dna/shuffle.h"

#include <algorithm>
#include <array>

namespace cistream {

// Neighbour pairs are the edges of a graph on the letters, and a shuffle is a walk that uses each edge once. Such a
// walk exists exactly when the last exits of all letters form a tree that leads to the final letter.
std::vector<Base> ShuffleDinucleotides(Bases bases, Random& random) {
  constexpr std::size_t kLetters = kUnknown + 1;
  std::vector<Base> walk;
  AssignWithoutCase(bases, walk);
  if (walk.empty()) return walk;
  std::array<std::vector<Base>, kLetters> exits;
  for (std::size_t i = 1; i < walk.size(); ++i) exits[walk[i - 1]].push_back(walk[i]);

  // Wilson's algorithm draws the tree: walk at random until it is reached, and keep each letter's latest exit.
  const Base final_letter = walk.back();
  std::array<bool, kLetters> in_tree{};
  in_tree[final_letter] = true;
  for (std::size_t from = 0; from < kLetters; ++from) {
    if (exits[from].empty()) continue;
    for (std::size_t at = from; !in_tree[at]; at = exits[at].back()) {
      std::swap(exits[at][random.Below(exits[at].size())], exits[at].back());
    }
    for (std::size_t at = from; !in_tree[at]; at = exits[at].back()) in_tree[at] = true;
  }

  for (std::size_t letter = 0; letter < kLetters; ++letter) {
    const std::size_t fixed = letter == final_letter || exits[letter].empty() ? 0 : 1;
    random.Shuffle(std::span(exits[letter]).first(exits[letter].size() - fixed));
  }
  std::array<std::size_t, kLetters> used{};
  for (std::size_t i = 1; i < walk.size(); ++i) walk[i] = exits[walk[i - 1]][used[walk[i - 1]]++];
  return walk;
}

}  // namespace cistream
