#include "formats/bbi_trees.h"

#include <algorithm>

#include "base/bytes.h"

namespace cistream {
namespace {

// A tree laid out from the root down, with every node full but the last of each level.
struct TreeShape {
  static constexpr std::size_t kNodeHeadSize = 4;

  U64 root_offset;
  std::size_t items;
  std::size_t slots;  // per node
  std::size_t leaf_slot_size;
  std::size_t inner_slot_size;

  // A level is known by `below`, the items under each of its slots.
  [[nodiscard]] std::size_t RootLevel() const {
    std::size_t below = 1;
    while (below * slots < items) below *= slots;
    return below;
  }
  [[nodiscard]] std::size_t SlotsIn(std::size_t below) const { return (items + below - 1) / below; }
  [[nodiscard]] U64 SlotSize(std::size_t below) const { return below == 1 ? leaf_slot_size : inner_slot_size; }
  [[nodiscard]] U64 NodeSize(std::size_t below) const { return kNodeHeadSize + slots * SlotSize(below); }
  [[nodiscard]] U64 LevelSize(std::size_t below) const {
    return std::max<std::size_t>(1, SlotsIn(below * slots)) * kNodeHeadSize + SlotsIn(below) * SlotSize(below);
  }

  [[nodiscard]] U64 End() const {
    U64 end = root_offset + LevelSize(1);
    for (std::size_t below = RootLevel(); below > 1; below /= slots) end += LevelSize(below);
    return end;
  }

  // describe(out, first, last, is_leaf) appends a slot for the items from `first` to `last`, less the child's offset.
  template <typename Describe>
  [[nodiscard]] FilePiece NodeAt(U64 position, const Describe& describe) const {
    std::size_t below = RootLevel();
    U64 level = root_offset;
    for (; below > 1 && position >= level + LevelSize(below); below /= slots) level += LevelSize(below);
    const std::size_t node = (position - level) / NodeSize(below);
    const std::size_t end_slot = std::min(SlotsIn(below), (node + 1) * slots);
    FilePiece piece = {.offset = level + node * NodeSize(below)};
    AppendBytes(piece.bytes, static_cast<U8>(below == 1), U8{0}, static_cast<U16>(end_slot - node * slots));
    for (std::size_t slot = node * slots; slot < end_slot; ++slot) {
      describe(piece.bytes, slot * below, std::min(items, (slot + 1) * below) - 1, below == 1);
      if (below > 1) AppendBytes(piece.bytes, level + LevelSize(below) + slot * NodeSize(below / slots));
    }
    return piece;
  }
};

constexpr std::size_t kIndexHeadSize = 48;

TreeShape ShapeOf(const BlockIndex& index) { return {index.offset + kIndexHeadSize, index.count, 256, 32, 24}; }

void AppendBounds(std::string& out, const BlockIndex& index, std::size_t first, std::size_t last) {
  std::pair<U32, U32> end = {0, 0};
  for (std::size_t i = index.may_overlap ? first : last; i <= last; ++i) {
    const BbiExtent extent = index.block(i).extent;
    end = std::max(end, {extent.contig_id, extent.end});
  }
  const BbiExtent start = index.block(first).extent;
  AppendBytes(out, start.contig_id, start.start, end.first, end.second);
}

}  // namespace

std::uint64_t BlockIndex::size() const { return ShapeOf(*this).End() - offset; }

FilePiece BlockIndex::PieceAt(std::uint64_t position) const {
  const TreeShape shape = ShapeOf(*this);
  if (position >= shape.root_offset) {
    return shape.NodeAt(position, [&](std::string& out, std::size_t first, std::size_t last, bool is_leaf) {
      AppendBounds(out, *this, first, last);
      if (!is_leaf) return;
      const BbiBlock leaf = block(first);
      AppendBytes(out, leaf.offset, leaf.size);
    });
  }
  FilePiece head = {.offset = offset};
  AppendBytes(head.bytes, kBlockIndexMagic, static_cast<U32>(shape.slots), U64{count});
  if (count > 0) AppendBounds(head.bytes, *this, 0, count - 1);
  head.bytes.resize(32);
  AppendBytes(head.bytes, offset, U32{1}, U32{0});  // where the data ends, and the items per slot
  return head;
}

std::string EncodeBlockIndex(std::span<const BbiBlock> blocks, std::uint64_t offset) {
  const BlockIndex index = {offset, blocks.size(), [&](std::size_t i) { return blocks[i]; }, true};
  std::string out;
  for (const U64 size = index.size(); out.size() < size;) out += index.PieceAt(offset + out.size()).bytes;
  return out;
}

std::string EncodeNameTree(std::span<const std::pair<std::string, std::string>> items, std::size_t slots_per_node,
                           std::uint64_t offset) {
  std::size_t key_size = 1;
  for (const auto& item : items) key_size = std::max(key_size, item.first.size());
  const std::size_t value_size = items.empty() ? 8 : items[0].second.size();
  std::string out;
  AppendBytes(out, kNameTreeMagic, static_cast<U32>(slots_per_node), static_cast<U32>(key_size),
              static_cast<U32>(value_size), U64{items.size()}, U64{0});
  const TreeShape shape = {offset + out.size(), items.size(), slots_per_node, key_size + value_size, key_size + 8};
  const auto describe = [&](std::string& node, std::size_t first, std::size_t /*last*/, bool is_leaf) {
    node.append(items[first].first).append(key_size - items[first].first.size(), '\0');
    if (is_leaf) node += items[first].second;
  };
  for (const U64 end = shape.End(); offset + out.size() < end;)
    out += shape.NodeAt(offset + out.size(), describe).bytes;
  return out;
}

}  // namespace cistream
