#include "dna/locus_set.h"

#include <algorithm>
#include <utility>

namespace cistream {

LocusSet::LocusSet(std::vector<Locus> loci) {
  std::ranges::sort(loci);
  for (const Locus& locus : loci) {
    if (locus.span.length() <= 0) continue;
    if (!loci_.empty() && loci_.back().contig == locus.contig && loci_.back().span.end >= locus.span.start) {
      loci_.back().span.end = std::max(loci_.back().span.end, locus.span.end);
    } else {
      loci_.push_back(locus);
    }
  }
}

std::span<const Locus> LocusSet::Overlapping(Locus query) const {
  const auto first = std::ranges::partition_point(loci_, [&](const Locus& locus) {
    return std::pair(locus.contig, locus.span.end) <= std::pair(query.contig, query.span.start);
  });
  const auto last = std::partition_point(first, loci_.end(), [&](const Locus& locus) {
    return std::pair(locus.contig, locus.span.start) < std::pair(query.contig, query.span.end);
  });
  return {first, last};
}

}  // namespace cistream
