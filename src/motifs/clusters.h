#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <set>

#include "dna/span.h"

namespace cistream {

struct SiteCluster {
  Span span;
  int sites = 0;
  std::set<std::uint32_t> motifs;
};

// Finds where a sequence has `least_sites` or more within `window` bases, and merges such stretches that share a site.
// Of sites that overlap, only the first counts, so that one site of many similar motifs makes no cluster.
class ClusterFinder {
 public:
  ClusterFinder(int least_sites, std::int64_t window) : least_sites_(least_sites), window_(window) {}

  // Sites come by start. Returns a cluster if this shows that one has ended.
  std::optional<SiteCluster> Add(Span site, std::uint32_t motif);

  // Ends the sequence.
  std::optional<SiteCluster> Finish();

 private:
  int least_sites_;
  std::int64_t window_;
  std::deque<std::pair<Span, std::uint32_t>> recent_;
  std::optional<SiteCluster> open_;
};

}  // namespace cistream
