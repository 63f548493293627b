#pragma once

#include <functional>
#include <span>
#include <vector>

#include "analysis/record_set.h"
#include "base/file.h"
#include "cistream/v1/motif.pb.h"
#include "motifs/affinity.h"
#include "motifs/weight_matrix.h"

namespace cistream {

// Applies motifs to records of any length, in parallel. Results come in the records' order, in messages of bounded
// size.
class MotifScan {
 public:
  using Send = std::function<Status(const v1::ScanMotifsResponse&)>;

  // `motifs` and `genome`, which may be null, must outlive this. Warns of motifs that can have no site.
  static StatusOr<MotifScan> Create(std::span<const Motif> motifs, const v1::SiteSettings& settings,
                                    const Genome* genome, Task& task);

  // The records have no faults.
  Status SendSites(const RecordSet& input, const Send& send, const Task& task) const;
  Status SendClusters(const RecordSet& input, const v1::ClusterSettings& settings, const Send& send,
                      const Task& task) const;
  Status SendSummaries(const RecordSet& input, const v1::SummarySettings& settings, const Send& send,
                       const Task& task) const;

  // Each site once, where regions overlap too.
  Status WriteBigBed(std::vector<Locus> regions, ByteSink& sink, const Task& task) const;

 private:
  // Gets the sites of each record in turn, in one call or more, with their starts on the contig for a region.
  using SiteVisitor = std::function<Status(const InputRecord&, std::span<const Site>)>;

  MotifScan() = default;

  Status ForEachSite(const RecordSet& input, const SiteVisitor& visit, const Task& task) const;
  [[nodiscard]] const std::string& ChromOf(const InputRecord& record) const;

  std::span<const Motif> motifs_;
  std::vector<WeightMatrix> matrices_;
  const Genome* genome_ = nullptr;
  std::int64_t bases_per_piece_ = 0;
};

Status SendAffinities(const AffinityModel& model, const RecordSet& input, const Genome* genome,
                      const std::function<Status(const v1::ComputeAffinitiesResponse&)>& send, const Task& task);

}  // namespace cistream
