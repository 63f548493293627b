#pragma once

#include "analysis/window_track.h"
#include "cistream/v1/track.pb.h"

namespace cistream {

// Fails if the rule is out of range, or needs held-out scores that the model lacks.
Status CheckCutoff(const v1::Cutoff& rule, const TrainedModel& model);

// The least score of a predicted window under a checked rule, with what held-out scores say of it.
StatusOr<v1::PredictionSummary> ChooseCutoff(const v1::Cutoff& rule, const WindowTrack& track, Task& task);

// The scores of the genome's fixed sample of windows (SampleCells).
StatusOr<ScoreDistribution> SampleScores(const TrackSource& track, Task& task);

}  // namespace cistream
