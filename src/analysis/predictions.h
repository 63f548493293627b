#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "analysis/window_track.h"
#include "base/file.h"
#include "formats/big_bed_writer.h"

namespace cistream {

struct Prediction {
  Locus locus;
  float best_score = 0;
  std::int64_t summit = 0;  // the middle of the best window
};

// Merges the windows that reach a cutoff where they overlap or touch, and writes them in narrowPeak's columns.
class PredictionWriter {
 public:
  // Any of the outputs may be null. All must outlive the writer.
  PredictionWriter(const WindowTrack& track, float cutoff, ByteSink* big_bed, File* bed,
                   std::vector<Prediction>* list = nullptr);

  // Pieces come in the order of ReadTrack.
  Status Add(const TrackPiece& piece);
  Status Finish();

  [[nodiscard]] std::int64_t count() const { return count_; }
  [[nodiscard]] std::int64_t bases_covered() const { return bases_covered_; }

 private:
  Status Close();

  const WindowTrack& track_;
  float cutoff_;
  std::optional<BigBedWriter> big_bed_;
  File* bed_;
  std::vector<Prediction>* list_;
  std::string bed_rows_;
  std::optional<Prediction> open_;
  std::int64_t count_ = 0;
  std::int64_t bases_covered_ = 0;
};

}  // namespace cistream
