#pragma once

#include <cstdint>
#include <vector>

#include "learn/folds.h"
#include "learn/rows.h"
#include "model/model.h"

namespace cistream {

// Labelled examples. The bases belong to whoever made it.
struct Dataset {
  std::vector<Tile> examples;
  std::vector<Label> labels;
  std::vector<std::uint32_t> groups;  // relatives have the same number, and must stay on one side of any split

  [[nodiscard]] std::size_t size() const { return examples.size(); }

  void Add(const Tile& example, Label label, std::uint32_t group) {
    examples.push_back(example);
    labels.push_back(label);
    groups.push_back(group);
  }

  [[nodiscard]] Dataset Subset(Rows rows) const {
    Dataset subset;
    for (const std::uint32_t row : rows) subset.Add(examples[row], labels[row], groups[row]);
    return subset;
  }
};

}  // namespace cistream
