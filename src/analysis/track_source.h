#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "base/task.h"
#include "dna/genome.h"
#include "dna/locus_set.h"
#include "formats/big_wig_writer.h"

namespace cistream {

// Values along a genome, computed on demand. Immutable, so any number of threads may share one.
class TrackSource {
 public:
  virtual ~TrackSource() = default;

  [[nodiscard]] virtual const ContigList& contigs() const = 0;
  [[nodiscard]] virtual Grid grid() const = 0;
  [[nodiscard]] virtual std::int64_t CellCount(std::int32_t contig) const = 0;

  // The runs of cells that have values, in order, found without computing any. Fails if they cannot be known so.
  [[nodiscard]] virtual StatusOr<std::vector<Span>> CellsWithValues(std::int32_t contig) const = 0;

  // One value per cell, or NaN for a gap. A value does not depend on which cells are asked for with it, except in its
  // last digit. Runs on the calling thread.
  [[nodiscard]] virtual StatusOr<std::vector<float>> Values(std::int32_t contig, Span cells,
                                                            const Task& task) const = 0;
};

// The values of consecutive cells.
struct TrackPiece {
  std::int32_t contig = 0;
  std::int64_t first_cell = 0;
  std::vector<float> values;
};

// Runs of cells, in order of contig name and position: those that `regions` overlap, or all if that is null.
std::vector<Locus> SelectCells(const TrackSource& source, const LocusSet* regions);

// Runs of cells, each over about 8 kb, that are spread evenly over the genome; or all cells, if there are no more.
std::vector<Locus> SampleCells(const TrackSource& source, std::int64_t runs = 2048);

// Computes runs of cells in parallel and hands them over in order, in pieces of bounded size.
Status ReadTrack(const TrackSource& source, std::span<const Locus> cells, std::string_view stage, Task& task,
                 const std::function<Status(const TrackPiece&)>& consume);

}  // namespace cistream
