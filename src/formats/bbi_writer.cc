#include "formats/bbi_writer.h"

#include <libdeflate.h>

#include <memory>
#include <new>

#include "base/bytes.h"
#include "base/parallel.h"

namespace cistream {
namespace {

constexpr std::size_t kZoomRecordsPerBlock = 512;
constexpr std::size_t kBlocksPerBatch = 128;

std::string Deflate(std::string_view bytes) {
  // Scores are noisy floats: higher levels take twice the time and save nothing.
  thread_local const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
      libdeflate_alloc_compressor(1), libdeflate_free_compressor);
  if (compressor == nullptr) throw std::bad_alloc();
  std::string out(libdeflate_zlib_compress_bound(compressor.get(), bytes.size()), '\0');
  out.resize(libdeflate_zlib_compress(compressor.get(), bytes.data(), bytes.size(), out.data(), out.size()));
  return out;
}

}  // namespace

BbiWriter::BbiWriter(ByteSink& sink, const ContigList& contigs, BbiHead head)
    : sink_(sink),
      contigs_(contigs),
      contig_ids_(BbiContigIds(contigs)),
      head_(std::move(head)),
      zooms_(head_.zoom_levels.size()) {
  head_.data_offset = EncodeBbiHead(head_, contigs_).size();
  head_.largest_block = 1;  // 0 would mean that blocks are not compressed
  end_ = head_.data_offset + sizeof(std::uint64_t);
}

Status BbiWriter::AddBlock(BbiExtent extent, std::string content) {
  waiting_.push_back({&blocks_, extent, std::move(content)});
  return waiting_.size() < kBlocksPerBatch ? Ok() : WriteWaiting();
}

void BbiWriter::Summarise(std::size_t level, BbiExtent extent, std::int64_t cell, const ValueSummary& summary) {
  if (level == zooms_.size()) {
    head_.summary.Add(summary);
    return;
  }
  Zoom& zoom = zooms_[level];
  if (cell != zoom.cell || extent.contig_id != zoom.extent.contig_id) {
    CloseRecord(level);
    zoom.cell = cell;
    zoom.extent = extent;
  }
  zoom.extent.end = extent.end;
  zoom.summary.Add(summary);
}

void BbiWriter::CloseRecord(std::size_t level) {
  Zoom& zoom = zooms_[level];
  if (zoom.summary.bases == 0) return;
  if (zoom.block.size() == kZoomRecordsPerBlock * kZoomRecordSize ||
      zoom.block_extent.contig_id != zoom.extent.contig_id) {
    CloseBlock(zoom);
  }
  if (zoom.block.empty()) zoom.block_extent = zoom.extent;
  zoom.block_extent.end = zoom.extent.end;
  AppendZoomRecord(zoom.block, zoom.extent, zoom.summary);
  ++zoom.record_count;
  Summarise(level + 1, zoom.extent, zoom.cell / 4, std::exchange(zoom.summary, {}));
}

void BbiWriter::CloseBlock(Zoom& zoom) {
  if (!zoom.block.empty()) waiting_.push_back({&zoom.blocks, zoom.block_extent, std::exchange(zoom.block, {})});
}

Status BbiWriter::WriteWaiting() {
  for (const Waiting& block : waiting_) {
    head_.largest_block = std::max(head_.largest_block, static_cast<std::uint32_t>(block.content.size()));
  }
  ParallelFor(waiting_.size(), 1,
              [&](std::size_t i, std::size_t /*end*/) { waiting_[i].content = Deflate(waiting_[i].content); });
  std::string data;
  std::string zoom_data;
  for (const Waiting& block : waiting_) {
    const bool is_data = block.index == &blocks_;
    std::string& out = is_data ? data : zoom_data;
    block.index->push_back({block.extent, (is_data ? end_ : scratch_end_) + out.size(), block.content.size()});
    out += block.content;
  }
  waiting_.clear();
  if (!scratch_) {
    ASSIGN_OR_RETURN(scratch_, File::Scratch());
  }
  RETURN_IF_ERROR(scratch_->Write(zoom_data));
  scratch_end_ += zoom_data.size();
  return Append(data);
}

Status BbiWriter::Append(std::string_view bytes) {
  RETURN_IF_ERROR(sink_.WriteAt(end_, bytes));
  end_ += bytes.size();
  return Ok();
}

Status BbiWriter::WriteZoomLevel(std::size_t level) {
  Zoom& zoom = zooms_[level];
  head_.zoom_levels[level].data_offset = end_;
  std::string batch;
  AppendBytes(batch, zoom.record_count);
  for (BbiBlock& block : zoom.blocks) {
    ASSIGN_OR_RETURN(const std::string content, scratch_->ReadAt(block.offset, block.size));
    block.offset = end_ + batch.size();
    batch += content;
    if (batch.size() >= 1 << 20) RETURN_IF_ERROR(Append(std::exchange(batch, {})));
  }
  RETURN_IF_ERROR(Append(batch));
  head_.zoom_levels[level].index_offset = end_;
  return Append(EncodeBlockIndex(zoom.blocks, end_));
}

Status BbiWriter::Finish(std::uint64_t item_count, std::vector<std::pair<std::string, std::size_t>> names) {
  for (std::size_t level = 0; level < zooms_.size(); ++level) {
    CloseRecord(level);
    CloseBlock(zooms_[level]);
  }
  RETURN_IF_ERROR(WriteWaiting());
  head_.index_offset = end_;
  RETURN_IF_ERROR(Append(EncodeBlockIndex(blocks_, end_)));
  for (std::size_t level = 0; level < zooms_.size(); ++level) RETURN_IF_ERROR(WriteZoomLevel(level));

  if (!names.empty()) {
    std::ranges::sort(names);
    names.erase(std::ranges::unique(names).begin(), names.end());
    std::vector<std::pair<std::string, std::string>> items;
    for (auto& [name, block] : names) {
      AppendBytes(items.emplace_back(std::move(name), "").second, blocks_[block].offset, blocks_[block].size);
    }
    head_.name_index_offset = end_;
    RETURN_IF_ERROR(Append(EncodeNameTree(items, 256, end_)));
  }
  std::string trailer;
  AppendBytes(trailer, head_.magic);
  RETURN_IF_ERROR(Append(trailer));
  std::string head = EncodeBbiHead(head_, contigs_);
  AppendBytes(head, item_count);
  return sink_.WriteAt(0, head);
}

}  // namespace cistream
