#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "analysis/variant.h"
#include "cistream/v1/input.pb.h"
#include "dna/genome.h"

namespace cistream {

inline constexpr std::int64_t kMaxRecordLength = 1 << 28;

// The name of a region that has none: "contig:start-end", counted from 0.
std::string NameOfSpan(std::string_view contig, Span span);

// OK if a record with this fault is to be skipped; otherwise the fault, saying if there is a way past it.
Status SkipOrFail(const Status& fault, bool skip_invalid);

// A record of input, checked against the genome. Unless it has a fault, it has a locus, a sequence or a variant.
struct InputRecord {
  std::string name;
  std::int64_t line = 0;
  Status fault;
  std::optional<Locus> locus;
  std::optional<std::size_t> sequence;  // into RecordSet::sequences
  std::unique_ptr<Substitution> variant;
  std::optional<std::int64_t> summit;
  std::optional<double> strength;
};

// The records of one input, as they arrive in batches.
class RecordSet {
 public:
  // Takes in a batch; `genome` may be null. A bad record is kept with its fault. Only passing a limit fails the batch.
  Status Add(const v1::Records& batch, const Genome* genome);

  // Removes the records that have a fault and counts them; or, unless `skip`, returns the first fault.
  Status RemoveInvalid(bool skip);

  // Fails if the last sequence was to be continued.
  [[nodiscard]] Status CheckComplete() const;

  // Whether the last record waits for more of its sequence.
  [[nodiscard]] bool is_open() const { return is_open_; }

  // Moves out the records that are complete, with their sequences.
  RecordSet TakeComplete();

  // `fault` with the record's file and line before it.
  [[nodiscard]] Status Locate(const InputRecord& record, const Status& fault) const;

  [[nodiscard]] std::int64_t total_length() const { return total_length_; }

  std::string file;
  std::vector<InputRecord> records;
  SequenceSet sequences;
  std::size_t removed = 0;

 private:
  void StartRecord(const v1::Record& given, const Genome* genome);
  Status AddLetters(const std::string& letters);

  bool is_open_ = false;
  std::size_t checked_ = 0;  // records that RemoveInvalid has passed
  std::int64_t total_length_ = 0;
};

// Collects the regions of an input that only marks places, such as an exclusion list.
class RegionCollector {
 public:
  Status Add(const v1::Records& batch, const Genome* genome, bool skip_invalid);
  void WarnOfSkipped(Task& task) const;
  [[nodiscard]] std::int64_t Memory() const { return static_cast<std::int64_t>(loci.capacity() * sizeof(Locus)); }

  std::string file;
  std::vector<Locus> loci;
  std::size_t skipped = 0;
};

}  // namespace cistream
