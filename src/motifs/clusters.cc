#include "motifs/clusters.h"

#include <utility>

namespace cistream {

std::optional<SiteCluster> ClusterFinder::Add(Span site, std::uint32_t motif) {
  if (!recent_.empty() && site.start < recent_.back().first.end) return std::nullopt;
  recent_.emplace_back(site, motif);
  if (std::ssize(recent_) > least_sites_) recent_.pop_front();
  if (std::ssize(recent_) < least_sites_ || site.end - recent_.front().first.start > window_) return std::nullopt;
  std::optional<SiteCluster> ended;
  if (open_ && open_->span.end <= recent_.front().first.start) ended = std::exchange(open_, std::nullopt);
  if (!open_) open_ = SiteCluster{{recent_.front().first.start, recent_.front().first.start}};
  for (const auto& [span, member] : recent_) {
    if (span.start < open_->span.end) continue;
    open_->span.end = span.end;
    ++open_->sites;
    open_->motifs.insert(member);
  }
  return ended;
}

std::optional<SiteCluster> ClusterFinder::Finish() {
  recent_.clear();
  return std::exchange(open_, std::nullopt);
}

}  // namespace cistream
