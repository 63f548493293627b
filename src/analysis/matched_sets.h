#pragma once

#include <cstdint>
#include <utility>

#include "base/task.h"
#include "model/dataset.h"
#include "motifs/contrast.h"

namespace cistream {

// Makes two classes fit to compare. It drops the records that are equal to or overlap one of the other class; trims
// each about its centre to the other class's length at the same quantile; and drops records until both have the same
// spread of GC. It warns of what it did. The groups of `data` are those of GroupRelatives.
StatusOr<Dataset> MatchClasses(const Dataset& data, std::uint64_t seed, Task& task);

Contrast ContrastOf(const Dataset& data);

// The part to search, and about a quarter to hold out. Relatives stay together.
StatusOr<std::pair<Contrast, Contrast>> SplitForSearch(const Dataset& data, std::uint64_t seed);

}  // namespace cistream
