#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "base/task.h"
#include "model/dataset.h"

namespace cistream {

// A 128-bit hash of each tile's bases that is the same for both strands and any letter case.
using Fingerprint = std::pair<std::uint64_t, std::uint64_t>;
std::vector<Fingerprint> Fingerprints(std::span<const Tile> tiles);

// Joins the groups of examples that are equal or overlap, on either strand. Where an example has no locus, overlaps of
// 32 bases or more are found from the sequences. Each group number must be the index of one of its members.
Status GroupRelatives(Dataset& data, const Task& task);

}  // namespace cistream
