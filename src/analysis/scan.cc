#include "analysis/scan.h"

#include <algorithm>
#include <cmath>

#include "analysis/cutoff.h"
#include "analysis/predictions.h"

namespace cistream {

StatusOr<Scan> Scan::Create(const v1::TrackSettings& settings, std::shared_ptr<const TrainedModel> model,
                            std::shared_ptr<const Genome> genome) {
  if (genome == nullptr) return BadInput("a scan needs a genome; give --genome");
  if (settings.has_max_repeat() && !InRange(settings.max_repeat(), 0, 1))
    return BadInput("--max-repeat must be from 0 to 1");
  Scan scan;
  ASSIGN_OR_RETURN(scan.tiling_, Tiling::For(*model, OptionalIf(settings.has_window(), settings.window()),
                                             OptionalIf(settings.has_step(), settings.step())));
  scan.settings_ = settings;
  scan.model_ = std::move(model);
  scan.genome_ = std::move(genome);
  return scan;
}

Status Scan::AddRegions(const v1::Records& batch) {
  return (regions_ ? *regions_ : regions_.emplace()).Add(batch, genome_.get(), settings_.skip_invalid());
}

WindowTrack Scan::Track() const {
  return {model_,
          genome_,
          tiling_,
          {OptionalIf(settings_.has_max_repeat(), settings_.max_repeat()), LocusSet(excluded_.loci)}};
}

StatusOr<std::int64_t> Scan::Stream(const WindowTrack& track, Task& task,
                                    const std::function<Status(const TrackPiece&)>& consume) const {
  excluded_.WarnOfSkipped(task);
  if (regions_) regions_->WarnOfSkipped(task);
  const LocusSet regions(regions_ ? regions_->loci : std::vector<Locus>());
  std::int64_t scored = 0;
  RETURN_IF_ERROR(ReadTrack(
      track, SelectCells(track, regions_ ? &regions : nullptr), "scanning", task, [&](const TrackPiece& piece) {
        scored += std::ranges::count_if(piece.values, [](float value) { return !std::isnan(value); });
        return consume(piece);
      }));
  if (scored == 0) {
    task.Warn(fmt::format("no window of {} bases has a score: the sequence is too short, unknown or filtered out",
                          tiling_.width));
  }
  return scored;
}

StatusOr<v1::ScanSummary> Scan::Write(const v1::Cutoff& cutoff, ScanFiles files, Task& task) const {
  const WindowTrack track = Track();
  v1::ScanSummary summary;
  summary.set_window(static_cast<std::int32_t>(tiling_.width));
  summary.set_step(static_cast<std::int32_t>(tiling_.step));
  std::optional<BigWigWriter> scores;
  std::optional<PredictionWriter> predictions;
  if (files.big_wig != nullptr) scores.emplace(*files.big_wig, track.contigs(), track.grid());
  if (files.big_bed != nullptr || files.bed != nullptr) {
    ASSIGN_OR_RETURN(*summary.mutable_predictions(), ChooseCutoff(cutoff, track, task));
    predictions.emplace(track, summary.predictions().cutoff(), files.big_bed, files.bed);
  }
  ASSIGN_OR_RETURN(const std::int64_t windows, Stream(track, task, [&](const TrackPiece& piece) -> Status {
                     if (scores) RETURN_IF_ERROR(scores->Add(piece.contig, piece.first_cell, piece.values));
                     return predictions ? predictions->Add(piece) : Ok();
                   }));
  summary.set_windows(windows);
  if (scores) RETURN_IF_ERROR(scores->Finish());
  if (predictions) {
    RETURN_IF_ERROR(predictions->Finish());
    summary.mutable_predictions()->set_count(predictions->count());
    summary.mutable_predictions()->set_bases_covered(predictions->bases_covered());
  }
  return summary;
}

}  // namespace cistream
