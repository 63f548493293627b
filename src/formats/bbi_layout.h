#pragma once

// The parts that bigWig and bigBed files ("bbi" files) share, as Kent et al. 2010 lay them out.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "dna/genome.h"

namespace cistream {

inline constexpr std::uint32_t kBigWigMagic = 0x888FFC26;
inline constexpr std::uint32_t kBigBedMagic = 0x8789F2EB;

// Statistics of values, each weighted by the bases that it covers.
struct ValueSummary {
  std::uint64_t bases = 0;
  double min = std::numeric_limits<double>::infinity();
  double max = -std::numeric_limits<double>::infinity();
  double sum = 0;
  double sum_of_squares = 0;

  // `values` are finite, and cover `width` bases each.
  static ValueSummary Of(std::span<const float> values, std::int64_t width);

  void Add(const ValueSummary& other);
};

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

struct BbiZoomLevel {
  std::uint32_t bases_per_record = 0;
  std::uint64_t data_offset = 0;
  std::uint64_t index_offset = 0;
};

struct BbiHead {
  std::uint32_t magic = kBigWigMagic;
  std::uint16_t field_count = 0;  // this and the next three are for bigBed
  std::uint16_t standard_field_count = 0;
  std::string auto_sql;
  std::uint64_t name_index_offset = 0;
  std::uint64_t data_offset = 0;
  std::uint64_t index_offset = 0;
  std::uint32_t largest_block = 0;  // inflated
  ValueSummary summary;
  std::vector<BbiZoomLevel> zoom_levels;
};

// All that comes before the data, ending with the tree of contigs. Its size does not depend on the numbers in `head`.
std::string EncodeBbiHead(const BbiHead& head, const ContigList& contigs);

// The id of each contig, by its index.
std::vector<std::uint32_t> BbiContigIds(const ContigList& contigs);

// Levels that start at `finest` bases per record and step by 4, until a record would hold the longest contig.
std::vector<BbiZoomLevel> PlanZoomLevels(std::int64_t finest, const ContigList& contigs);

// A B+ tree that will stand at `offset`. `items` are sorted keys with values of one size.
std::string EncodeNameTree(std::span<const std::pair<std::string, std::string>> items, std::size_t slots_per_node,
                           std::uint64_t offset);

// An R-tree that will stand at `offset`, over blocks that are sorted by contig and start and end at `data_end`.
std::string EncodeBlockIndex(std::span<const BbiBlock> blocks, std::uint64_t offset, std::uint64_t data_end);

inline constexpr std::size_t kZoomRecordSize = 32;
void AppendZoomRecord(std::string& out, BbiExtent extent, const ValueSummary& summary);

// A block of bigWig, before compression, in which `values` follow each other from the extent's start.
inline constexpr std::size_t kSectionHeadSize = 24;
std::string EncodeFixedStepSection(BbiExtent extent, std::span<const float> values);

}  // namespace cistream
