#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "formats/bbi_writer.h"

namespace cistream {

// Where the values of a track lie: on every contig, cell i covers the `step` bases from origin + i * step.
struct Grid {
  std::int64_t origin = 0;
  std::int64_t step = 1;

  [[nodiscard]] Span BasesOf(Span cells) const { return {origin + cells.start * step, origin + cells.end * step}; }
};

// The finest zoom level has a record for each run of this many cells.
inline constexpr std::int64_t kCellsPerZoomRecord = 16;

class BigWigWriter {
 public:
  // `sink` and `contigs` must outlive the writer.
  BigWigWriter(ByteSink& sink, const ContigList& contigs, Grid grid);

  // Adds the values of consecutive cells; one that is not finite leaves a gap. Calls come in order of contig name
  // (ContigList::InNameOrder) and position.
  Status Add(std::int32_t contig, std::int64_t first_cell, std::span<const float> values);

  Status Finish();

 private:
  Status CloseSection();

  BbiWriter writer_;
  Grid grid_;
  std::int32_t contig_ = 0;  // of the open section
  std::int64_t first_cell_ = 0;
  std::vector<float> values_;
  std::uint64_t section_count_ = 0;
};

}  // namespace cistream
