#pragma once

#include <cstdint>
#include <optional>

#include "analysis/window_track.h"
#include "base/file.h"
#include "formats/big_bed_writer.h"

namespace cistream {

// Merges the windows that reach a cutoff where they overlap or touch, and writes them in narrowPeak's columns.
class PredictionWriter {
 public:
  // Either file may be null. All must outlive the writer.
  PredictionWriter(const WindowTrack& track, float cutoff, File* big_bed, File* bed);

  // Pieces come in the order of ReadTrack.
  Status Add(const TrackPiece& piece);
  Status Finish();

  [[nodiscard]] std::int64_t count() const { return count_; }
  [[nodiscard]] std::int64_t bases_covered() const { return bases_covered_; }

 private:
  struct Prediction {
    Locus locus;
    float best_score;
    std::int64_t summit;  // the middle of the best window
  };

  Status Close();

  const WindowTrack& track_;
  float cutoff_;
  std::optional<BigBedWriter> big_bed_;
  File* bed_;
  std::string bed_rows_;
  std::optional<Prediction> open_;
  std::int64_t count_ = 0;
  std::int64_t bases_covered_ = 0;
};

}  // namespace cistream
