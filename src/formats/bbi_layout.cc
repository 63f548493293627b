#include "formats/bbi_layout.h"

#include "base/bytes.h"

namespace cistream {
namespace {

using U8 = std::uint8_t;
using U16 = std::uint16_t;
using U32 = std::uint32_t;
using U64 = std::uint64_t;

// Appends a tree over `count` items from the root down, for a file in which `out` starts at `offset`. write_leaf(i) and
// write_inner(first, last) append a slot for an item, or for the items below a child, whose offset then follows.
template <typename WriteLeaf, typename WriteInner>
void AppendTree(std::string& out, U64 offset, std::size_t count, std::size_t slots, std::size_t leaf_slot_size,
                std::size_t inner_slot_size, const WriteLeaf& write_leaf, const WriteInner& write_inner) {
  constexpr std::size_t kNodeHeadSize = 4;
  std::size_t below = 1;  // items under one slot of the level
  while (below * slots < count) below *= slots;
  if (count == 0) AppendBytes(out, U8{1}, U8{0}, U16{0});
  for (; below > 1; below /= slots) {
    const std::size_t used = (count + below - 1) / below;
    const U64 next_level = offset + out.size() + (used + slots - 1) / slots * kNodeHeadSize + used * inner_slot_size;
    const U64 child_size = kNodeHeadSize + slots * (below == slots ? leaf_slot_size : inner_slot_size);
    for (std::size_t slot = 0; slot < used; ++slot) {
      if (slot % slots == 0) AppendBytes(out, U8{0}, U8{0}, static_cast<U16>(std::min(slots, used - slot)));
      write_inner(slot * below, std::min(count, (slot + 1) * below) - 1);
      AppendBytes(out, U64{next_level + slot * child_size});
    }
  }
  for (std::size_t item = 0; item < count; ++item) {
    if (item % slots == 0) AppendBytes(out, U8{1}, U8{0}, static_cast<U16>(std::min(slots, count - item)));
    write_leaf(item);
  }
}

void AppendBounds(std::string& out, std::span<const BbiBlock> blocks) {
  std::pair<U32, U32> end = {0, 0};
  for (const BbiBlock& block : blocks) end = std::max(end, {block.extent.contig_id, block.extent.end});
  const BbiExtent first = blocks.empty() ? BbiExtent() : blocks.front().extent;
  AppendBytes(out, first.contig_id, first.start, end.first, end.second);
}

std::string EncodeContigTree(const ContigList& contigs, U64 offset) {
  // igv.js can lose its way in inner nodes, and IGV reads a node's count as signed: so one leaf, as large as is safe.
  constexpr std::size_t kMostSlots = 32767;
  std::vector<std::pair<std::string, std::string>> items;
  for (const std::int32_t contig : contigs.InNameOrder()) {
    std::string value;
    AppendBytes(value, static_cast<U32>(items.size()), static_cast<U32>(contigs[contig].length));
    items.emplace_back(contigs[contig].name, std::move(value));
  }
  return EncodeNameTree(items, std::clamp<std::size_t>(items.size(), 1, kMostSlots), offset);
}

}  // namespace

ValueSummary ValueSummary::Of(std::span<const float> values, std::int64_t width) {
  ValueSummary summary;
  for (const double value : values) {
    summary.min = std::min(summary.min, value);
    summary.max = std::max(summary.max, value);
    summary.sum += value;
    summary.sum_of_squares += value * value;
  }
  summary.bases = values.size() * static_cast<U64>(width);
  summary.sum *= static_cast<double>(width);
  summary.sum_of_squares *= static_cast<double>(width);
  return summary;
}

void ValueSummary::Add(const ValueSummary& other) {
  bases += other.bases;
  min = std::min(min, other.min);
  max = std::max(max, other.max);
  sum += other.sum;
  sum_of_squares += other.sum_of_squares;
}

std::string EncodeBbiHead(const BbiHead& head, const ContigList& contigs) {
  const bool is_bed = head.magic == kBigBedMagic;
  const U64 auto_sql_offset = 64 + 24 * head.zoom_levels.size();
  const U64 summary_offset = auto_sql_offset + (is_bed ? head.auto_sql.size() + 1 : 0);
  const U64 extension_offset = summary_offset + 40;
  const U64 tree_offset = extension_offset + (is_bed ? 64 + 20 : 0);

  std::string out;
  AppendBytes(out, head.magic, U16{4}, static_cast<U16>(head.zoom_levels.size()), tree_offset, head.data_offset,
              head.index_offset, head.field_count, head.standard_field_count, is_bed ? auto_sql_offset : U64{0},
              summary_offset, head.largest_block, is_bed ? extension_offset : U64{0});
  for (const BbiZoomLevel& level : head.zoom_levels) {
    AppendBytes(out, level.bases_per_record, U32{0}, level.data_offset, level.index_offset);
  }
  if (is_bed) out.append(head.auto_sql).push_back('\0');
  const ValueSummary summary = head.summary.bases > 0 ? head.summary : ValueSummary{.min = 0, .max = 0};
  AppendBytes(out, summary.bases, summary.min, summary.max, summary.sum, summary.sum_of_squares);
  if (is_bed) {
    constexpr U16 kNameColumn = 3;
    AppendBytes(out, U16{64}, static_cast<U16>(head.name_index_offset != 0), U64{extension_offset + 64});
    out.resize(extension_offset + 64);
    AppendBytes(out, U16{0}, U16{1}, head.name_index_offset, U32{0}, kNameColumn, U16{0});
  }
  return out + EncodeContigTree(contigs, tree_offset);
}

std::vector<std::uint32_t> BbiContigIds(const ContigList& contigs) {
  std::vector<U32> ids(static_cast<std::size_t>(contigs.size()));
  U32 next = 0;
  for (const std::int32_t contig : contigs.InNameOrder()) ids[static_cast<std::size_t>(contig)] = next++;
  return ids;
}

std::vector<BbiZoomLevel> PlanZoomLevels(std::int64_t finest, const ContigList& contigs) {
  constexpr std::size_t kMostLevels = 10;
  std::int64_t longest = 0;
  for (const Contig& contig : contigs) longest = std::max(longest, contig.length);
  std::vector<BbiZoomLevel> levels;
  for (std::int64_t bases = finest; levels.empty() || (bases < longest && levels.size() < kMostLevels); bases *= 4) {
    levels.push_back({.bases_per_record = static_cast<U32>(bases)});
  }
  return levels;
}

std::string EncodeNameTree(std::span<const std::pair<std::string, std::string>> items, std::size_t slots_per_node,
                           std::uint64_t offset) {
  constexpr U32 kMagic = 0x78CA8C91;
  std::size_t key_size = 1;
  for (const auto& item : items) key_size = std::max(key_size, item.first.size());
  const std::size_t value_size = items.empty() ? 8 : items[0].second.size();
  std::string out;
  AppendBytes(out, kMagic, static_cast<U32>(slots_per_node), static_cast<U32>(key_size), static_cast<U32>(value_size),
              U64{items.size()}, U64{0});
  const auto append_key = [&](std::size_t i) {
    out.append(items[i].first).append(key_size - items[i].first.size(), '\0');
  };
  AppendTree(
      out, offset, items.size(), slots_per_node, key_size + value_size, key_size + 8,
      [&](std::size_t i) {
        append_key(i);
        out += items[i].second;
      },
      [&](std::size_t first, std::size_t /*last*/) { append_key(first); });
  return out;
}

std::string EncodeBlockIndex(std::span<const BbiBlock> blocks, std::uint64_t offset, std::uint64_t data_end) {
  constexpr U32 kMagic = 0x2468ACE0;
  constexpr U32 kSlots = 256;
  std::string out;
  AppendBytes(out, kMagic, kSlots, U64{blocks.size()});
  AppendBounds(out, blocks);
  AppendBytes(out, data_end, U32{1}, U32{0});
  AppendTree(
      out, offset, blocks.size(), kSlots, 32, 24,
      [&](std::size_t i) {
        AppendBounds(out, blocks.subspan(i, 1));
        AppendBytes(out, blocks[i].offset, blocks[i].size);
      },
      [&](std::size_t first, std::size_t last) { AppendBounds(out, blocks.subspan(first, last + 1 - first)); });
  return out;
}

void AppendZoomRecord(std::string& out, BbiExtent extent, const ValueSummary& summary) {
  const struct {
    BbiExtent extent;
    U32 bases;
    float min, max, sum, sum_of_squares;
  } record = {extent,
              static_cast<U32>(summary.bases),
              static_cast<float>(summary.min),
              static_cast<float>(summary.max),
              static_cast<float>(summary.sum),
              static_cast<float>(summary.sum_of_squares)};
  static_assert(sizeof(record) == kZoomRecordSize);
  AppendBytes(out, record);
}

std::string EncodeFixedStepSection(BbiExtent extent, std::span<const float> values) {
  constexpr U8 kFixedStep = 3;
  const auto step = static_cast<U32>((extent.end - extent.start) / values.size());
  std::string out;
  AppendBytes(out, extent, step, step, kFixedStep, U8{0}, static_cast<U16>(values.size()));
  return out.append(AsBytes(values));
}

}  // namespace cistream
