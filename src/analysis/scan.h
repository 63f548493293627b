#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "analysis/record_set.h"
#include "analysis/window_track.h"
#include "base/file.h"
#include "cistream/v1/track.pb.h"

namespace cistream {

// Where a scan writes. Any may be null.
struct ScanFiles {
  File* big_wig = nullptr;
  File* big_bed = nullptr;
  File* bed = nullptr;
};

// A model's scores over a genome or some regions of it. Memory does not grow with their size.
class Scan {
 public:
  static StatusOr<Scan> Create(const v1::TrackSettings& settings, std::shared_ptr<const TrainedModel> model,
                               std::shared_ptr<const Genome> genome);

  Status AddRegions(const v1::Records& batch);
  Status AddExcluded(const v1::Records& batch) { return excluded_.Add(batch, genome_.get(), settings_.skip_invalid()); }

  // The bytes that the regions take.
  [[nodiscard]] std::int64_t Memory() const { return excluded_.Memory() + (regions_ ? regions_->Memory() : 0); }

  [[nodiscard]] WindowTrack Track() const;
  [[nodiscard]] const Genome& genome() const { return *genome_; }

  // Hands over the scores of the track in order, and returns how many there were.
  StatusOr<std::int64_t> Stream(const WindowTrack& track, Task& task,
                                const std::function<Status(const TrackPiece&)>& consume) const;

  // `cutoff` has passed CheckCutoff.
  StatusOr<v1::ScanSummary> Write(const v1::Cutoff& cutoff, ScanFiles files, Task& task) const;

 private:
  Scan() = default;

  v1::TrackSettings settings_;
  std::shared_ptr<const TrainedModel> model_;
  std::shared_ptr<const Genome> genome_;
  Tiling tiling_;
  std::optional<RegionCollector> regions_;
  RegionCollector excluded_;
};

}  // namespace cistream
