#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "base/lru_cache.h"
#include "tracks/block_layout.h"
#include "tracks/hub_file.h"
#include "tracks/survey.h"

namespace cistream {

// The computed blocks of all live files, by the file's key and the block's offset.
struct BlockCache {
  explicit BlockCache(std::int64_t bytes) : blocks(bytes) {}

  LruCache<std::pair<std::string, std::uint64_t>, std::string> blocks;
  std::atomic<std::int64_t> cells_computed = 0;
};

// A valid bigWig file that is never stored. Blocks are not compressed and gaps are known in advance, so every offset is
// known before any value is, and a range of bytes is computed when it is read. All values and zoom records are real; in
// the total summary, all but the count of bases are estimated from a sample.
class LiveBigWig : public HubFile {
 public:
  struct Parts {
    std::shared_ptr<const TrackSource> source;
    ContigList contigs;  // the source's, under the names to show
    std::shared_ptr<Survey> survey;
    std::shared_ptr<BlockCache> cache;
    std::string key;  // differs whenever the bytes would
  };

  // `reach` is the bases that one value depends on.
  static StatusOr<std::unique_ptr<LiveBigWig>> Create(Parts parts, std::int64_t reach);

  [[nodiscard]] std::uint64_t size() const override { return size_; }
  [[nodiscard]] StatusOr<std::string> Read(std::uint64_t start, std::uint64_t end) const override;

 private:
  // The values, or one zoom level.
  struct Level {
    std::int64_t cells_per_item;
    BlockLayout layout;
    std::uint64_t count_offset = 0;
    std::uint64_t blocks_offset = 0;
    std::uint64_t index_offset = 0;
    std::uint64_t index_end = 0;
  };

  explicit LiveBigWig(Parts parts) : parts_(std::move(parts)), contig_ids_(BbiContigIds(parts_.contigs)) {}

  void AddLevel(std::int64_t cells_per_item, BlockLayout::Sizes sizes);
  [[nodiscard]] StatusOr<ValueSummary> EstimateSummary() const;
  [[nodiscard]] BlockIndex IndexOf(const Level& level) const;
  [[nodiscard]] Span CellsOf(const Level& level, Locus items) const;
  [[nodiscard]] BbiExtent ExtentOf(std::int32_t contig, Span cells) const;

  // A piece with no bytes has to be waited for.
  [[nodiscard]] StatusOr<FilePiece> PieceAt(std::uint64_t position) const;
  [[nodiscard]] StatusOr<FilePiece> BlockAt(const Level& level, std::uint64_t position) const;
  [[nodiscard]] StatusOr<std::vector<float>> Compute(std::int32_t contig, Span cells) const;
  [[nodiscard]] StatusOr<std::string> EncodeValues(Locus cells) const;
  [[nodiscard]] StatusOr<std::string> EncodeRecords(const Level& level, Locus records) const;
  [[nodiscard]] StatusOr<std::vector<ValueSummary>> Summaries(const Level& level, Locus records) const;

  Parts parts_;
  std::vector<std::uint32_t> contig_ids_;
  LocusSet with_values_;  // cells
  std::string head_;
  std::vector<Level> levels_;
  std::uint64_t size_ = 0;
};

}  // namespace cistream
