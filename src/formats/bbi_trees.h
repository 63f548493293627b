#pragma once

// The two kinds of tree in bigWig and bigBed files.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <utility>

#include "dna/span.h"

namespace cistream {

// Contigs are numbered in the order of their names (ContigList::InNameOrder), and data comes in that order.
struct BbiExtent {
  std::uint32_t contig_id = 0;
  std::uint32_t start = 0;
  std::uint32_t end = 0;

  BbiExtent() = default;
  BbiExtent(std::uint32_t id, Span span)
      : contig_id(id), start(static_cast<std::uint32_t>(span.start)), end(static_cast<std::uint32_t>(span.end)) {}
};

struct BbiBlock {
  BbiExtent extent;
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
};

// Some bytes of a file.
struct FilePiece {
  std::uint64_t offset = 0;
  std::string bytes;
};

inline constexpr std::uint32_t kBlockIndexMagic = 0x2468ACE0;
inline constexpr std::uint32_t kNameTreeMagic = 0x78CA8C91;

// An R-tree over blocks that are sorted by contig and start. Any part of it can be made without the rest.
struct BlockIndex {
  std::uint64_t offset = 0;  // in the file
  std::size_t count = 0;
  std::function<BbiBlock(std::size_t)> block;
  bool may_overlap = false;  // so that the last of some blocks need not end last

  [[nodiscard]] std::uint64_t size() const;

  // The header or node that holds this byte of the file.
  [[nodiscard]] FilePiece PieceAt(std::uint64_t position) const;
};

// The whole of such a tree.
std::string EncodeBlockIndex(std::span<const BbiBlock> blocks, std::uint64_t offset);

// A B+ tree that will stand at `offset`. `items` are sorted keys with values of one size.
std::string EncodeNameTree(std::span<const std::pair<std::string, std::string>> items, std::size_t slots_per_node,
                           std::uint64_t offset);

}  // namespace cistream
