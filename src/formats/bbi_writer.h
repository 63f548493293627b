#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/file.h"
#include "formats/bbi_layout.h"

namespace cistream {

// Writes the container of a bigWig or bigBed file: it compresses blocks in parallel, indexes them, and builds the zoom
// levels. Those come last in the file, so they wait in a scratch file and memory stays flat.
class BbiWriter {
 public:
  // `head` gives the kind of file and its zoom levels. `sink` and `contigs` must outlive the writer.
  BbiWriter(ByteSink& sink, const ContigList& contigs, BbiHead head);

  [[nodiscard]] BbiExtent ExtentOf(Locus locus) const {
    return {contig_ids_[static_cast<std::size_t>(locus.contig)], locus.span};
  }

  // Blocks come in order of contig name and start.
  Status AddBlock(BbiExtent extent, std::string content);

  // Takes in the values of an extent that lies within record number `cell` of its contig's finest zoom level. Extents
  // come in order.
  void AddSummary(BbiExtent extent, std::int64_t cell, const ValueSummary& summary) {
    Summarise(0, extent, cell, summary);
  }

  // Ends the file. `item_count` counts sections or rows. `names`, for bigBed's search index, pairs names with the
  // numbers of their blocks.
  Status Finish(std::uint64_t item_count, std::vector<std::pair<std::string, std::size_t>> names = {});

 private:
  struct Waiting {
    std::vector<BbiBlock>* index;  // of the data or of a zoom level
    BbiExtent extent;
    std::string content;
  };

  struct Zoom {
    std::int64_t cell = -1;  // of the record being summed
    BbiExtent extent;
    ValueSummary summary;
    BbiExtent block_extent;  // of the records that do not fill a block yet
    std::string block;
    std::uint32_t record_count = 0;
    std::vector<BbiBlock> blocks;  // with offsets into the scratch file
  };

  void Summarise(std::size_t level, BbiExtent extent, std::int64_t cell, const ValueSummary& summary);
  void CloseRecord(std::size_t level);
  void CloseBlock(Zoom& zoom);
  Status WriteWaiting();
  Status WriteZoomLevel(std::size_t level);
  Status Append(std::string_view bytes);

  ByteSink& sink_;
  const ContigList& contigs_;
  std::vector<std::uint32_t> contig_ids_;
  BbiHead head_;
  std::uint64_t end_;
  std::vector<BbiBlock> blocks_;
  std::vector<Zoom> zooms_;
  std::vector<Waiting> waiting_;
  std::optional<File> scratch_;
  std::uint64_t scratch_end_ = 0;
};

}  // namespace cistream
