#include "learn/folds.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "base/random.h"

namespace cistream {

StatusOr<std::vector<int>> AssignFolds(std::span<const Label> labels, std::span<const std::uint32_t> groups, int folds,
                                       std::uint64_t seed) {
  using ClassCounts = std::array<double, 2>;
  std::vector<ClassCounts> in_group(groups.empty() ? 0 : std::ranges::max(groups) + 1);
  ClassCounts total{};
  for (std::size_t i = 0; i < labels.size(); ++i) {
    ++in_group[groups[i]][static_cast<std::size_t>(labels[i])];
    ++total[static_cast<std::size_t>(labels[i])];
  }

  // The largest groups go first, each to the fold that has the least of what it brings.
  std::vector<std::uint32_t> order(in_group.size());
  std::iota(order.begin(), order.end(), 0);
  Random(seed).Shuffle(order);
  std::ranges::stable_sort(order, std::greater(), [&](auto group) { return in_group[group][0] + in_group[group][1]; });
  std::vector<ClassCounts> in_fold(static_cast<std::size_t>(folds));
  std::vector<int> fold_of_group(in_group.size());
  for (const std::uint32_t group : order) {
    const ClassCounts& brings = in_group[group];
    const auto emptiest = std::ranges::min_element(in_fold, {}, [&](const ClassCounts& holds) {
      return holds[0] * brings[0] / (total[0] * total[0]) + holds[1] * brings[1] / (total[1] * total[1]);
    });
    (*emptiest)[0] += brings[0];
    (*emptiest)[1] += brings[1];
    fold_of_group[group] = static_cast<int>(emptiest - in_fold.begin());
  }
  if (std::ranges::any_of(in_fold,
                          [&](const ClassCounts& holds) { return holds[0] == total[0] || holds[1] == total[1]; })) {
    return BadInput(
        "cross-validation needs at least two records of each class that do not overlap; give more, or --folds 0");
  }

  std::vector<int> assigned(groups.size());
  std::ranges::transform(groups, assigned.begin(), [&](std::uint32_t group) { return fold_of_group[group]; });
  return assigned;
}

}  // namespace cistream
