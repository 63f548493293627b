#pragma once

#include <cstdint>
#include <functional>
#include <queue>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/bbi_writer.h"

namespace cistream {

struct BedColumn {
  std::string_view type;  // in autoSql
  std::string_view name;
  std::string_view meaning;
};

// A table whose first six columns are BED's own.
struct BedSchema {
  std::string_view name;
  std::string_view meaning;
  std::string_view score_meaning;
  std::span<const BedColumn> extra_columns;
  bool index_names = false;  // lets browsers search by name, which is worth it if names are unique
};

class BigBedWriter {
 public:
  // `sink` and `contigs` must outlive the writer.
  BigBedWriter(ByteSink& sink, const ContigList& contigs, const BedSchema& schema);

  // `columns` holds those after the third, joined by tabs. Rows come in order of contig name and start; they may
  // overlap.
  Status Add(Locus locus, std::string_view columns);

  Status Finish();

 private:
  Status CloseBlock();

  // Zoom levels describe how many rows cover each base.
  void SummariseUpTo(std::int64_t position);

  BbiWriter writer_;
  bool index_names_;
  Locus block_locus_;
  std::string block_;
  std::size_t block_rows_ = 0;
  std::size_t block_count_ = 0;
  std::uint64_t row_count_ = 0;
  std::vector<std::pair<std::string, std::size_t>> names_;
  std::int64_t summarised_ = 0;
  std::priority_queue<std::int64_t, std::vector<std::int64_t>, std::greater<>> open_ends_;
};

}  // namespace cistream
