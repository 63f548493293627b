#include "tracks/live_big_wig.h"

#include <algorithm>
#include <bit>
#include <chrono>
#include <cmath>

#include "base/bytes.h"

namespace cistream {
namespace {

// Readers read ahead, by up to 256 KiB. Zeros around the blocks keep reading a header or an index from starting any
// work.
constexpr std::uint64_t kPadding = 1 << 20;

constexpr std::int64_t kRecordsPerBlock = 32;
constexpr std::uint64_t kBytesPerRead = 1 << 16;
constexpr auto kTimePerRead = std::chrono::milliseconds(5);

}  // namespace

StatusOr<std::unique_ptr<LiveBigWig>> LiveBigWig::Create(Parts parts, std::int64_t reach) {
  std::unique_ptr<LiveBigWig> file(new LiveBigWig(std::move(parts)));
  const TrackSource& source = *file->parts_.source;
  const ContigList& contigs = file->parts_.contigs;
  const std::int64_t step = source.grid().step;
  std::vector<Locus> runs;
  for (std::int32_t contig = 0; contig < contigs.size(); ++contig) {
    ASSIGN_OR_RETURN(const std::vector<Span> cells, source.CellsWithValues(contig));
    for (const Span& run : cells) runs.push_back({contig, run});
  }
  file->with_values_ = LocusSet(std::move(runs));

  // Small blocks waste little at the ends of a view, but each one computes its neighbours' overlap again.
  const std::int64_t cells_per_block = std::clamp<std::int64_t>(16 * reach / step, 128, 8192);
  BbiHead head = {.largest_block =
                      static_cast<U32>(kSectionHeadSize + sizeof(float) * std::max<std::int64_t>(cells_per_block, 256)),
                  .zoom_levels = PlanZoomLevels(kCellsPerZoomRecord * step, contigs)};
  file->size_ = EncodeBbiHead(head, contigs).size();
  file->AddLevel(1, {cells_per_block, kStoredBlockOverhead + kSectionHeadSize, sizeof(float)});
  head.data_offset = file->levels_[0].count_offset;
  head.index_offset = file->levels_[0].index_offset;
  for (BbiZoomLevel& zoom : head.zoom_levels) {
    file->AddLevel(zoom.bases_per_record / step, {kRecordsPerBlock, kStoredBlockOverhead, kZoomRecordSize});
    zoom.data_offset = file->levels_.back().count_offset;
    zoom.index_offset = file->levels_.back().index_offset;
  }
  file->size_ += sizeof(kBigWigMagic);
  ASSIGN_OR_RETURN(head.summary, file->EstimateSummary());
  file->head_ = EncodeBbiHead(head, contigs);
  return file;
}

void LiveBigWig::AddLevel(std::int64_t cells_per_item, BlockLayout::Sizes sizes) {
  std::vector<Locus> runs;
  for (const auto& [contig, cells] : with_values_.loci()) {
    runs.push_back({contig, {cells.start / cells_per_item, (cells.end - 1) / cells_per_item + 1}});
  }
  const LocusSet merged(std::move(runs));
  runs.assign(merged.loci().begin(), merged.loci().end());
  std::ranges::stable_sort(runs, {}, [&](const Locus& run) { return contig_ids_[run.contig]; });
  Level& level = levels_.emplace_back(Level{cells_per_item, BlockLayout(std::move(runs), sizes), size_});
  level.blocks_offset = level.count_offset + kPadding;
  level.index_offset = level.blocks_offset + level.layout.bytes() + kPadding;
  size_ = level.index_end = level.index_offset + IndexOf(level).size();
}

StatusOr<ValueSummary> LiveBigWig::EstimateSummary() const {
  constexpr std::size_t kSampledBlocks = 64;
  const BlockLayout& layout = levels_[0].layout;
  const std::size_t count = std::min(kSampledBlocks, layout.block_count());
  const std::int64_t step = parts_.source->grid().step;
  ValueSummary summary;
  for (std::size_t i = 0; i < count; ++i) {
    const auto [contig, cells] = layout.At(i * layout.block_count() / count).items;
    ASSIGN_OR_RETURN(const std::vector<float> values,
                     Compute(contig, {cells.start, std::min(cells.end, cells.start + 128)}));
    summary.Add(ValueSummary::Of(values, step));
  }
  const auto bases = static_cast<std::uint64_t>(layout.item_count() * step);
  const double scale = count == 0 ? 0 : static_cast<double>(bases) / static_cast<double>(summary.bases);
  return ValueSummary{bases, summary.min, summary.max, scale * summary.sum, scale * summary.sum_of_squares};
}

Span LiveBigWig::CellsOf(const Level& level, Locus items) const {
  return {items.span.start * level.cells_per_item,
          std::min(parts_.source->CellCount(items.contig), items.span.end * level.cells_per_item)};
}

BbiExtent LiveBigWig::ExtentOf(std::int32_t contig, Span cells) const {
  const std::span<const Locus> runs = with_values_.Overlapping({contig, cells});
  cells = {std::max(cells.start, runs.front().span.start), std::min(cells.end, runs.back().span.end)};
  return {contig_ids_[contig], parts_.source->grid().BasesOf(cells)};
}

BlockIndex LiveBigWig::IndexOf(const Level& level) const {
  return {level.index_offset, level.layout.block_count(), [this, &level](std::size_t i) {
            const BlockLayout::Block block = level.layout.At(i);
            return BbiBlock{ExtentOf(block.items.contig, CellsOf(level, block.items)),
                            level.blocks_offset + block.offset, block.size};
          }};
}

// Stops early, so that little is computed for a reader that hangs up.
StatusOr<std::string> LiveBigWig::Read(std::uint64_t start, std::uint64_t end) const {
  const auto deadline = std::chrono::steady_clock::now() + kTimePerRead;
  end = std::min(end, start + kBytesPerRead);
  std::string bytes;
  do {
    const std::uint64_t position = start + bytes.size();
    ASSIGN_OR_RETURN(const FilePiece piece, PieceAt(position));
    if (piece.bytes.empty()) break;
    bytes.append(piece.bytes, position - piece.offset, end - position);
  } while (start + bytes.size() < end && std::chrono::steady_clock::now() < deadline);
  return bytes;
}

StatusOr<FilePiece> LiveBigWig::PieceAt(std::uint64_t position) const {
  if (position < head_.size()) return FilePiece{position, head_.substr(position, kBytesPerRead)};
  const auto level = std::ranges::upper_bound(levels_, position, {}, &Level::index_end);
  if (level == levels_.end()) return FilePiece{levels_.back().index_end, head_.substr(0, sizeof(kBigWigMagic))};
  if (position >= level->index_offset) return IndexOf(*level).PieceAt(position);
  const auto zeros_up_to = [&](std::uint64_t end) {
    return FilePiece{position, std::string(std::min(end - position, kBytesPerRead), '\0')};
  };
  if (position >= level->blocks_offset + level->layout.bytes()) return zeros_up_to(level->index_offset);
  if (position >= level->blocks_offset) return BlockAt(*level, position);
  if (position >= level->count_offset + sizeof(U64)) return zeros_up_to(level->blocks_offset);
  FilePiece count = {.offset = level->count_offset};
  AppendBytes(count.bytes,
              level == levels_.begin() ? level->layout.block_count() : static_cast<U64>(level->layout.item_count()));
  return count;
}

StatusOr<FilePiece> LiveBigWig::BlockAt(const Level& level, std::uint64_t position) const {
  const BlockLayout::Block block = level.layout.At(level.layout.IndexOf(position - level.blocks_offset));
  const std::pair key(parts_.key, level.blocks_offset + block.offset);
  if (std::optional<std::string> cached = parts_.cache->blocks.Find(key))
    return FilePiece{key.second, *std::move(cached)};
  ASSIGN_OR_RETURN(const std::string content,
                   level.cells_per_item == 1 ? EncodeValues(block.items) : EncodeRecords(level, block.items));
  if (content.empty()) return FilePiece();
  constexpr std::int64_t kEntryBytes = 300;
  return FilePiece{key.second, parts_.cache->blocks.Add(key, StoreBlock(content), std::ssize(content) + kEntryBytes)};
}

StatusOr<std::vector<float>> LiveBigWig::Compute(std::int32_t contig, Span cells) const {
  parts_.cache->cells_computed += cells.length();
  return parts_.source->Values(contig, cells, Task());
}

StatusOr<std::string> LiveBigWig::EncodeValues(Locus cells) const {
  ASSIGN_OR_RETURN(const std::vector<float> values, Compute(cells.contig, cells.span));
  if (!std::ranges::all_of(values, [](float value) { return std::isfinite(value); })) {
    return Error(StatusCode::kInternal, "a window that should have a score has none");
  }
  return EncodeFixedStepSection(ExtentOf(cells.contig, cells.span), values);
}

StatusOr<std::string> LiveBigWig::EncodeRecords(const Level& level, Locus records) const {
  ASSIGN_OR_RETURN(const std::vector<ValueSummary> summaries, Summaries(level, records));
  std::string content;
  for (std::int64_t record = records.span.start; const ValueSummary& summary : summaries) {
    AppendZoomRecord(content, ExtentOf(records.contig, CellsOf(level, {records.contig, {record, record + 1}})),
                     summary);
    ++record;
  }
  return content;
}

// Empty if the survey has yet to get there.
StatusOr<std::vector<ValueSummary>> LiveBigWig::Summaries(const Level& level, Locus records) const {
  const Span cells = CellsOf(level, records);
  const std::int64_t surveyed = parts_.survey->cells_per_record();
  if (level.cells_per_item < surveyed) {
    ASSIGN_OR_RETURN(const std::vector<float> values, Compute(records.contig, cells));
    return SummariseRecords(values, level.cells_per_item, parts_.source->grid().step);
  }
  ASSIGN_OR_RETURN(const auto finer,
                   parts_.survey->Records(records.contig, {cells.start / surveyed, (cells.end - 1) / surveyed + 1}));
  std::vector<ValueSummary> summaries(finer ? records.span.size() : 0);
  for (std::size_t i = 0; finer && i < finer->size(); ++i)
    summaries[i / static_cast<std::size_t>(level.cells_per_item / surveyed)].Add((*finer)[i]);
  return summaries;
}

}  // namespace cistream
