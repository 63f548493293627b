#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/status.h"
#include "base/task.h"
#include "dna/bases.h"
#include "dna/sequence_set.h"

namespace cistream {

// bigWig, bigBed and 2bit hold positions in 32 bits, which some readers take as signed.
inline constexpr std::int64_t kMaxContigLength = (std::int64_t{1} << 31) - 1;
inline constexpr std::int64_t kMaxGenomeLength = 100'000'000'000;
inline constexpr std::size_t kMaxContigs = 10'000'000;
inline constexpr std::size_t kMaxContigName = 255;

struct Contig {
  std::string name;
  std::int64_t length = 0;
};

// The contigs of a genome, in its file's order.
class ContigList {
 public:
  // Refuses a repeated or unprintable name, and whatever passes the limits above.
  Status Add(Contig contig);

  [[nodiscard]] std::int32_t size() const { return static_cast<std::int32_t>(contigs_.size()); }
  const Contig& operator[](std::int32_t index) const { return contigs_[static_cast<std::size_t>(index)]; }
  [[nodiscard]] auto begin() const { return contigs_.begin(); }
  [[nodiscard]] auto end() const { return contigs_.end(); }
  [[nodiscard]] std::int64_t total_length() const { return total_length_; }

  // The contig of that name or, failing that, the only one that differs as 20 does from chr20, or MT from chrM.
  [[nodiscard]] StatusOr<std::int32_t> Find(std::string_view name) const;

  // Checks that [start, end) is not empty and lies within the contig. With no `end`, it runs to the contig's end.
  [[nodiscard]] StatusOr<Locus> Locate(std::string_view name, std::int64_t start,
                                       std::optional<std::int64_t> end) const;

  // Indices by the bytes of the name: the order of tracks, and of `sort -k1,1` in the C locale.
  [[nodiscard]] std::vector<std::int32_t> InNameOrder() const;

 private:
  std::vector<Contig> contigs_;
  std::unordered_multimap<std::string, std::int32_t> by_plain_name_;
  std::int64_t total_length_ = 0;
};

// Immutable; any number of threads may read one.
class Genome {
 public:
  virtual ~Genome() = default;

  [[nodiscard]] const ContigList& contigs() const { return contigs_; }

  // Writes the bases of `locus`, which must lie within its contig, to `out`.
  virtual Status Read(Locus locus, Base* out) const = 0;

  [[nodiscard]] StatusOr<std::vector<Base>> Read(Locus locus) const;

  // The maximal runs of unknown bases, in order. Unless the format lists them, this reads the whole contig.
  [[nodiscard]] virtual StatusOr<std::vector<Span>> UnknownRuns(std::int32_t contig) const;

  // Adds a sequence to `out` for each locus. Reads in parallel and in the genome's order, so that a compressed block is
  // inflated once.
  Status ReadAll(std::span<const Locus> loci, SequenceSet& out, const Task& task) const;

 protected:
  explicit Genome(ContigList contigs) : contigs_(std::move(contigs)) {}

 private:
  ContigList contigs_;
};

}  // namespace cistream
