#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "dna/span.h"

namespace cistream {

// Cuts runs of items (values, or zoom records) into blocks whose sizes are known before any item is. It holds one entry
// per run, not per block.
class BlockLayout {
 public:
  struct Sizes {
    std::int64_t items_per_block;
    std::uint64_t bytes_per_block;  // beyond its items
    std::uint64_t bytes_per_item;
  };

  struct Block {
    Locus items;
    std::uint64_t offset = 0;  // from the first block
    std::uint64_t size = 0;
  };

  BlockLayout(std::vector<Locus> runs, Sizes sizes);

  [[nodiscard]] std::size_t block_count() const { return blocks_before_.back(); }
  [[nodiscard]] std::int64_t item_count() const { return item_count_; }
  [[nodiscard]] std::uint64_t bytes() const { return bytes_before_.back(); }

  [[nodiscard]] Block At(std::size_t index) const;

  // The index of the block that holds this byte.
  [[nodiscard]] std::size_t IndexOf(std::uint64_t offset) const;

 private:
  [[nodiscard]] std::uint64_t SizeOf(std::int64_t items) const {
    return sizes_.bytes_per_block + static_cast<std::uint64_t>(items) * sizes_.bytes_per_item;
  }

  std::vector<Locus> runs_;
  Sizes sizes_;
  std::vector<std::size_t> blocks_before_ = {0};  // each run, and the end
  std::vector<std::uint64_t> bytes_before_ = {0};
  std::int64_t item_count_ = 0;
};

}  // namespace cistream
