#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/status.h"

namespace cistream {

enum class Label : std::uint8_t { kNegative, kPositive };

// A fold for each example, drawn so that examples of one group share a fold and the folds hold like numbers of each
// class. Fails if some fold would leave a class out of its training part.
StatusOr<std::vector<int>> AssignFolds(std::span<const Label> labels, std::span<const std::uint32_t> groups, int folds,
                                       std::uint64_t seed);

}  // namespace cistream
