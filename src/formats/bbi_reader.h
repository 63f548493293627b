#pragma once

#include <memory>
#include <string_view>

#include "base/file.h"
#include "dna/genome.h"
#include "formats/bbi_layout.h"
#include "formats/bed_reader.h"

namespace cistream {

// Whether a file that starts with these bytes is bigWig, or bigBed.
bool HasBigWigMagic(std::string_view start);
bool HasBigBedMagic(std::string_view start);

// A bigWig or bigBed file, read through libBigWig. Not for use by two threads at once.
class BbiReader {
 public:
  // `file` must outlive the reader.
  static StatusOr<BbiReader> Open(const File& file);

  [[nodiscard]] bool is_big_bed() const { return field_count_ != 0; }
  [[nodiscard]] int field_count() const { return field_count_; }
  [[nodiscard]] int standard_field_count() const { return standard_field_count_; }
  [[nodiscard]] const ContigList& contigs() const { return contigs_; }
  [[nodiscard]] const ValueSummary& summary() const { return summary_; }

  // Visits each row of a bigBed file.
  Status ReadRows(const BedVisitor& visit);

 private:
  BbiReader() = default;

  std::shared_ptr<void> handle_;
  ContigList contigs_;
  ValueSummary summary_;
  int field_count_ = 0;
  int standard_field_count_ = 0;
};

}  // namespace cistream
