#include "model/model.h"

#include <array>

namespace cistream {

StatusOr<std::vector<float>> Model::Score(const Tile& tile, std::span<const Span> spans, const Task& task) const {
  const std::vector<std::int64_t> unknown = CountFlagged(tile.bases, kUnknown, spans);
  return ScoreSome(
      spans, [&](std::size_t i) { return !IsMostlyUnknown(unknown[i], spans[i].length()); },
      [&](std::span<const Span> known) { return ScoreKnown(tile, known, task); });
}

StatusOr<float> Model::Score(const Tile& tile) const {
  ASSIGN_OR_RETURN(const std::vector<float> scores, Score(tile, std::array{Span{0, std::ssize(tile.bases)}}, Task()));
  return scores[0];
}

}  // namespace cistream
