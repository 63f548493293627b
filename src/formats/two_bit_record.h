#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "dna/bases.h"

namespace cistream {

// Packs one sequence as a record of UCSC's 2bit format: its length, its runs of N and of lower case, and its bases.
class TwoBitPacker {
 public:
  // The sequence must stay under 2^32 bases.
  void Append(Bases bases);

  [[nodiscard]] std::int64_t length() const { return length_; }

  // Returns the record, and starts an empty sequence.
  std::string Finish();

 private:
  std::int64_t length_ = 0;
  std::vector<Span> unknown_runs_;
  std::vector<Span> repeat_runs_;
  std::string packed_;
};

// A view of such a record.
class TwoBitRecord {
 public:
  // `bytes` may run on past the record.
  static StatusOr<TwoBitRecord> Parse(std::string_view bytes);

  [[nodiscard]] std::int64_t length() const { return length_; }

  [[nodiscard]] std::vector<Span> UnknownRuns() const;

  // `span` must lie within the sequence.
  void Unpack(Span span, Base* out) const;

 private:
  std::int64_t length_ = 0;
  std::string_view unknown_runs_;  // all starts, then all sizes, as unaligned 32-bit numbers
  std::string_view repeat_runs_;
  std::string_view packed_;
};

}  // namespace cistream
