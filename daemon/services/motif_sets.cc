#include "services/motif_sets.h"

#include "analysis/motif_messages.h"
#include "base/text.h"
#include "store/intake.h"

namespace cistream {

Status MotifCollector::Add(const v1::MotifSet& set, const Backend& backend) {
  if (finished_ && set.ByteSizeLong() > 0) return BadInput("motifs must come before the first record");
  if (!set.library().empty()) {
    ASSIGN_OR_RETURN(const StoredCatalog* const store, backend.Store());
    ASSIGN_OR_RETURN(const std::vector<Motif> library, ReadLibrary(store->directory(), set.library()));
    motifs_.insert(motifs_.end(), library.begin(), library.end());
  }
  for (const v1::Motif& message : set.motifs()) {
    ASSIGN_OR_RETURN(motifs_.emplace_back(), FromMessage(message));
  }
  only_.insert(set.only().begin(), set.only().end());
  return std::max(motifs_.size(), only_.size()) > kMaxMotifs ? BadInput("past the limit of {} motifs", kMaxMotifs)
                                                             : Ok();
}

StatusOr<std::span<const Motif>> MotifCollector::Finish(bool may_be_empty) {
  if (!std::exchange(finished_, true) && !only_.empty()) {
    std::set<std::string> missing = only_;
    std::erase_if(motifs_, [&](const Motif& motif) {
      missing.erase(motif.id);
      missing.erase(motif.name);
      return !only_.contains(motif.id) && !only_.contains(motif.name);
    });
    if (!missing.empty()) return BadInput("no motif has the id or name {}", Quoted(*missing.begin()));
  }
  if (motifs_.empty() && !may_be_empty) return BadInput("give some motifs");
  return std::span<const Motif>(motifs_);
}

}  // namespace cistream
