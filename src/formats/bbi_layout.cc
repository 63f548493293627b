#include "formats/bbi_layout.h"

#include <libdeflate.h>

#include "base/bytes.h"

namespace cistream {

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
  std::vector<Contig> by_id;
  for (const std::int32_t contig : contigs.InNameOrder()) by_id.push_back(contigs[contig]);
  out += EncodeContigTree(by_id, tree_offset);
  return out.append(4 * by_id.size(), '\0');
}

std::string EncodeContigTree(std::span<const Contig> by_id, std::uint64_t offset) {
  // igv.js can lose its way in inner nodes, and IGV reads a node's count as signed: so one leaf, as large as is safe.
  constexpr std::size_t kMostSlots = 32767;
  std::vector<std::pair<std::string, std::string>> items;
  for (const Contig& contig : by_id) {
    const auto id = static_cast<U32>(items.size());
    AppendBytes(items.emplace_back(contig.name, "").second, id, static_cast<U32>(contig.length));
  }
  std::ranges::sort(items);
  return EncodeNameTree(items, std::clamp<std::size_t>(items.size(), 1, kMostSlots), offset);
}

StatusOr<std::vector<Contig>> DecodeContigTree(std::string_view file) {
  const Status damaged = Error(StatusCode::kDataLoss, "the track's list of contigs is damaged");
  const auto has = [&](U64 offset, U64 size) { return offset <= file.size() && size <= file.size() - offset; };
  const U64 tree = has(kContigTreeField, 8) ? LoadBytes<U64>(file, kContigTreeField) : file.size();
  if (!has(tree, 32) || LoadBytes<U32>(file, tree) != kNameTreeMagic) return damaged;
  const U64 key_size = LoadBytes<U32>(file, tree + 8);
  const auto count = LoadBytes<U64>(file, tree + 16);
  if (count > std::min<U64>(kMaxContigs, file.size() / 8)) return damaged;
  std::vector<Contig> contigs(count);
  std::vector<U64> nodes = {tree + 32};
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const U64 node = nodes[i];
    const U64 slots = has(node, 4) ? LoadBytes<U16>(file, node + 2) : 1;
    if (!has(node, 4 + slots * (key_size + 8)) || nodes.size() > 2 * count + 1) return damaged;
    for (U64 slot = node + 4; slot < node + 4 + slots * (key_size + 8); slot += key_size + 8) {
      const std::string_view key = file.substr(slot, key_size);
      const auto id = LoadBytes<U32>(file, slot + key_size);
      if (file[node] == 0) {
        nodes.push_back(LoadBytes<U64>(file, slot + key_size));
      } else if (id >= count || !contigs[id].name.empty()) {
        return damaged;
      } else {
        contigs[id] = {std::string(key.substr(0, key.find('\0'))), LoadBytes<U32>(file, slot + key_size + 4)};
      }
    }
  }
  if (std::ranges::any_of(contigs, [](const Contig& contig) { return contig.name.empty(); })) return damaged;
  return contigs;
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

std::string StoreBlock(std::string_view content) {
  const auto size = static_cast<U16>(content.size());
  std::string out = "\x78\x01\x01";  // zlib's header, and that of a last, stored block
  AppendBytes(out, size, static_cast<U16>(~size));
  AppendBytes(out.append(content), __builtin_bswap32(libdeflate_adler32(1, content.data(), content.size())));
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
