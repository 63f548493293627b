#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "analysis/track_source.h"
#include "model/trained_model.h"

namespace cistream {

inline constexpr std::int64_t kMaxWindow = 50'000;

// Window i of a contig is [i * step, i * step + width).
struct Tiling {
  std::int64_t width = 300;
  std::int64_t step = 50;

  // The width defaults to the model's, and the step to 50 or the width if that is less.
  static StatusOr<Tiling> For(const TrainedModel& model, std::optional<std::int64_t> width,
                              std::optional<std::int64_t> step);

  [[nodiscard]] Span Window(std::int64_t i) const { return {i * step, i * step + width}; }
};

// Windows to leave as gaps.
struct WindowFilter {
  std::optional<double> max_repeat;  // those of which this share or more is lower case
  LocusSet exclude;                  // those that overlap this
};

// A model's score for each whole window, drawn on the window's central step.
class WindowTrack : public TrackSource {
 public:
  WindowTrack(std::shared_ptr<const TrainedModel> model, std::shared_ptr<const Genome> genome, Tiling tiling,
              WindowFilter filter = {})
      : model_(std::move(model)), genome_(std::move(genome)), tiling_(tiling), filter_(std::move(filter)) {}

  [[nodiscard]] const TrainedModel& model() const { return *model_; }

  [[nodiscard]] Tiling tiling() const { return tiling_; }
  [[nodiscard]] WindowTrack Unfiltered() const { return {model_, genome_, tiling_}; }

  [[nodiscard]] const ContigList& contigs() const override { return genome_->contigs(); }
  [[nodiscard]] Grid grid() const override { return {(tiling_.width - tiling_.step) / 2, tiling_.step}; }
  [[nodiscard]] std::int64_t CellCount(std::int32_t contig) const override;
  [[nodiscard]] StatusOr<std::vector<Span>> CellsWithValues(std::int32_t contig) const override;
  [[nodiscard]] StatusOr<std::vector<float>> Values(std::int32_t contig, Span cells, const Task& task) const override;

 private:
  std::shared_ptr<const TrainedModel> model_;
  std::shared_ptr<const Genome> genome_;
  Tiling tiling_;
  WindowFilter filter_;
};

}  // namespace cistream
