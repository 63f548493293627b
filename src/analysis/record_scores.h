#pragma once

#include <optional>
#include <span>
#include <vector>

#include "analysis/record_set.h"
#include "base/task.h"
#include "model/trained_model.h"

namespace cistream {

// One model's results, one for each record.
struct RecordScores {
  std::vector<float> scores;          // of a variant: the alternative allele's score minus the reference's
  std::vector<AlleleScores> alleles;  // empty unless there is a variant
};

// Scores each record with each model, in parallel. A record that has a fault gets kNoScore. `window` is for variants,
// and defaults to each model's own.
StatusOr<std::vector<RecordScores>> ScoreRecords(const RecordSet& input, std::span<const TrainedModel* const> models,
                                                 const Genome* genome, std::optional<std::int64_t> window,
                                                 const Task& task);

}  // namespace cistream
