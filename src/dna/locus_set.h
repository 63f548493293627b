#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "dna/span.h"

namespace cistream {

// A set of genome positions, kept as sorted loci that neither overlap nor touch.
class LocusSet {
 public:
  LocusSet() = default;
  explicit LocusSet(std::vector<Locus> loci);

  [[nodiscard]] std::span<const Locus> loci() const { return loci_; }

  // The members that share a base with `query`.
  [[nodiscard]] std::span<const Locus> Overlapping(Locus query) const;

  [[nodiscard]] bool Overlaps(Locus query) const { return !Overlapping(query).empty(); }

 private:
  std::vector<Locus> loci_;
};

}  // namespace cistream
