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
#include "formats/bbi_trees.h"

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

// All that comes before the data, ending with the tree of contigs and room for "chr" before each name. Its size does
// not depend on the numbers in `head`.
std::string EncodeBbiHead(const BbiHead& head, const ContigList& contigs);

// The tree that will stand at `offset`, for contigs that are listed by id.
std::string EncodeContigTree(std::span<const Contig> by_id, std::uint64_t offset);

// The contigs of a whole file, by id. The header has the tree's offset here, and the data's next.
inline constexpr std::size_t kContigTreeField = 8;
StatusOr<std::vector<Contig>> DecodeContigTree(std::string_view file);

// The id of each contig, by its index.
std::vector<std::uint32_t> BbiContigIds(const ContigList& contigs);

// Levels that start at `finest` bases per record and step by 4, until a record would hold the longest contig.
std::vector<BbiZoomLevel> PlanZoomLevels(std::int64_t finest, const ContigList& contigs);

inline constexpr std::size_t kZoomRecordSize = 32;
void AppendZoomRecord(std::string& out, BbiExtent extent, const ValueSummary& summary);

// Wraps up to 65,535 bytes as a zlib stream without compressing them, so that the size is known in advance.
inline constexpr std::size_t kStoredBlockOverhead = 11;
std::string StoreBlock(std::string_view content);

// A block of bigWig, before compression, in which `values` follow each other from the extent's start.
inline constexpr std::size_t kSectionHeadSize = 24;
std::string EncodeFixedStepSection(BbiExtent extent, std::span<const float> values);

}  // namespace cistream
