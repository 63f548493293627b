#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "cistream/v1/model.pb.h"
#include "learn/metrics.h"
#include "model/model.h"

namespace cistream {

// A model with its history: what a .cism file holds.
struct TrainedModel {
  std::unique_ptr<const Model> model;
  v1::ModelInfo info;
  ScoreDistribution held_out_positives;  // both are empty if cross-validation was skipped
  ScoreDistribution held_out_negatives;
  std::vector<v1::ContigPeaks> peaks;  // the positives, if they were regions
};

std::string EncodeModelFile(const TrainedModel& trained);
StatusOr<TrainedModel> DecodeModelFile(std::string_view bytes);

// Measures two classes of scores, neither of them empty.
v1::Metrics MeasureClasses(const ScoreDistribution& positives, const ScoreDistribution& negatives);

}  // namespace cistream
