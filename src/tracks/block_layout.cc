#include "tracks/block_layout.h"

#include <algorithm>

namespace cistream {

BlockLayout::BlockLayout(std::vector<Locus> runs, Sizes sizes) : runs_(std::move(runs)), sizes_(sizes) {
  for (const Locus& run : runs_) {
    const auto blocks =
        static_cast<std::size_t>((run.span.length() + sizes.items_per_block - 1) / sizes.items_per_block);
    blocks_before_.push_back(blocks_before_.back() + blocks);
    bytes_before_.push_back(bytes_before_.back() + blocks * sizes.bytes_per_block +
                            run.span.size() * sizes.bytes_per_item);
    item_count_ += run.span.length();
  }
}

BlockLayout::Block BlockLayout::At(std::size_t index) const {
  const auto run =
      static_cast<std::size_t>(std::ranges::upper_bound(blocks_before_, index) - blocks_before_.begin() - 1);
  const std::size_t within = index - blocks_before_[run];
  const std::int64_t start = runs_[run].span.start + static_cast<std::int64_t>(within) * sizes_.items_per_block;
  const Span items = {start, std::min(runs_[run].span.end, start + sizes_.items_per_block)};
  return {
      {runs_[run].contig, items}, bytes_before_[run] + within * SizeOf(sizes_.items_per_block), SizeOf(items.length())};
}

std::size_t BlockLayout::IndexOf(std::uint64_t offset) const {
  const auto run =
      static_cast<std::size_t>(std::ranges::upper_bound(bytes_before_, offset) - bytes_before_.begin() - 1);
  return blocks_before_[run] + (offset - bytes_before_[run]) / SizeOf(sizes_.items_per_block);
}

}  // namespace cistream
