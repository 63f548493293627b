#pragma once

#include <memory>
#include <vector>

#include "analysis/examples.h"
#include "cistream/v1/motif.pb.h"
#include "model/trained_model.h"
#include "motifs/weight_matrix.h"

namespace cistream {

// Fails if the settings are out of range, or do not suit the number of motifs.
Status CheckComparison(const v1::CompareSetsRequest& settings, std::size_t motifs);

// Runs the checked analysis of `settings`, and returns its rows in messages of bounded size. `seed_model` may be null.
StatusOr<std::vector<v1::CompareSetsResponse>> CompareSets(const v1::CompareSetsRequest& settings, Examples& examples,
                                                           std::span<const Motif> motifs,
                                                           const TrainedModel* seed_model, Task& task);

}  // namespace cistream
