#pragma once

#include <cstddef>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "base/task.h"
#include "dna/bases.h"

namespace cistream {

namespace v1 {
class Predictor;
}

class WordModel;

inline constexpr float kNoScore = std::numeric_limits<float>::quiet_NaN();

// A stretch of DNA, with its place in the genome if that is known.
struct Tile {
  Bases bases;
  std::optional<Locus> locus;
};

// Whether over half of a sequence is unknown, which leaves it without a score.
constexpr bool IsMostlyUnknown(std::int64_t unknown, std::int64_t length) { return 2 * unknown > length; }

// Scores DNA: higher is more like the positives. Immutable, so any number of threads may share one.
class Model {
 public:
  virtual ~Model() = default;

  // One score per span of the tile, or kNoScore. A score depends on the span's bases alone; spans that overlap in
  // ascending order merely share work. Runs on the calling thread.
  [[nodiscard]] StatusOr<std::vector<float>> Score(const Tile& tile, std::span<const Span> spans,
                                                   const Task& task) const;

  // The score of the whole tile.
  [[nodiscard]] StatusOr<float> Score(const Tile& tile) const;

  // If the model scores every sequence that is not mostly unknown and has a run of some number of known bases, and no
  // other: that number. A live track needs it, to know its gaps before it has any score.
  [[nodiscard]] virtual std::optional<int> shortest_scored() const = 0;

  // The part of the model that weighs words, if it has one.
  [[nodiscard]] virtual const WordModel* words() const { return nullptr; }

  // Bytes, once it has scored something.
  [[nodiscard]] virtual std::size_t MemoryUse() const = 0;

  virtual void Save(v1::Predictor& predictor) const = 0;

 private:
  // Gets only the spans that are not mostly unknown.
  [[nodiscard]] virtual StatusOr<std::vector<float>> ScoreKnown(const Tile& tile, std::span<const Span> spans,
                                                                const Task& task) const = 0;
};

// Applies `score` to the spans for which keep(index) holds, and gives the others kNoScore.
template <typename Keep, typename Score>
StatusOr<std::vector<float>> ScoreSome(std::span<const Span> spans, const Keep& keep, const Score& score) {
  std::vector<Span> kept;
  std::vector<std::size_t> places;
  for (std::size_t i = 0; i < spans.size(); ++i) {
    if (!keep(i)) continue;
    kept.push_back(spans[i]);
    places.push_back(i);
  }
  ASSIGN_OR_RETURN(const std::vector<float> scores, score(kept));
  std::vector<float> all(spans.size(), kNoScore);
  for (std::size_t i = 0; i < places.size(); ++i) all[places[i]] = scores[i];
  return all;
}

}  // namespace cistream
