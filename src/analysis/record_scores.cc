#include "analysis/record_scores.h"

#include <algorithm>
#include <numeric>

#include "base/parallel.h"

namespace cistream {

StatusOr<std::vector<RecordScores>> ScoreRecords(const RecordSet& input, std::span<const TrainedModel* const> models,
                                                 const Genome* genome, std::optional<std::int64_t> window,
                                                 const Task& task) {
  const std::vector<InputRecord>& records = input.records;
  const bool has_variant =
      std::ranges::any_of(records, [](const InputRecord& record) { return record.variant != nullptr; });
  std::vector<RecordScores> results(models.size(), {std::vector<float>(records.size(), kNoScore),
                                                    std::vector<AlleleScores>(has_variant ? records.size() : 0)});
  // In the genome's order, neighbours share the blocks of a compressed genome.
  std::vector<std::size_t> order(records.size());
  std::iota(order.begin(), order.end(), 0);
  if (genome != nullptr) std::ranges::stable_sort(order, {}, [&](std::size_t i) { return records[i].locus; });

  constexpr std::int64_t kBasesPerPiece = 16384;
  const auto grain = std::clamp<std::int64_t>(kBasesPerPiece * std::ssize(records) / (input.total_length() + 1), 1, 64);
  RETURN_IF_ERROR(ParallelTry(order.size(), static_cast<std::size_t>(grain), [&](std::size_t rank) -> Status {
    const std::size_t i = order[rank];
    const InputRecord& record = records[i];
    if (!record.fault.ok()) return Ok();
    std::vector<Base> read;
    if (record.locus) {
      ASSIGN_OR_RETURN(read, genome->Read(*record.locus));
    }
    const Tile tile = {record.sequence ? input.sequences[*record.sequence] : read, record.locus};
    for (std::size_t m = 0; m < models.size(); ++m) {
      RETURN_IF_ERROR(task.Check());
      const Model& model = *models[m]->model;
      if (record.variant == nullptr) {
        ASSIGN_OR_RETURN(results[m].scores[i], model.Score(tile));
      } else {
        AlleleScores& alleles = results[m].alleles[i];
        ASSIGN_OR_RETURN(alleles,
                         ScoreAlleles(model, *genome, *record.variant, window.value_or(models[m]->info.window())));
        results[m].scores[i] = alleles.alternative - alleles.reference;
      }
    }
    return Ok();
  }));
  return results;
}

}  // namespace cistream
