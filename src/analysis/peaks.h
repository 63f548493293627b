#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "analysis/record_set.h"
#include "base/task.h"
#include "cistream/v1/model.pb.h"
#include "dna/locus_set.h"

namespace cistream {

// The width at which to centre peaks by default: their median, kept within 200 to 600. None if no peak has a summit.
std::optional<std::int64_t> DefaultPeakWidth(const RecordSet& peaks);

struct PeakRules {
  std::optional<std::int64_t> width;  // to centre regions at, on their summits or midpoints
  std::optional<std::size_t> top;
  const LocusSet* exclude = nullptr;
  int shortest = 1;  // run of known bases that a record must have
  bool skip_invalid = false;
};

// Turns the records of one class into examples: it centres and filters them, and reads their bases, so that each record
// left has a sequence. Regions end up in the genome's order, whatever the file's was. Adds to `places` all the regions
// that were given, as they came and as they were centred.
StatusOr<v1::ClassHistory> PrepareClass(RecordSet& input, const PeakRules& rules, const Genome* genome,
                                        std::vector<Locus>& places, const Task& task);

// The bases and loci of prepared records.
std::vector<Tile> TilesOf(const RecordSet& input);

// The middle value; the upper one of two. There must be some.
std::int64_t Median(std::vector<std::int64_t> values);

}  // namespace cistream
