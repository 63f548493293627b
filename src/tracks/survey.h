#pragma once

#include <atomic>
#include <chrono>
#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "analysis/predictions.h"
#include "analysis/window_track.h"
#include "cistream/v1/file.pb.h"

namespace cistream {

// The summary of each run of `cells_per_record` values, leaving out gaps.
std::vector<ValueSummary> SummariseRecords(std::span<const float> values, std::int64_t cells_per_record,
                                           std::int64_t step);

struct SurveyedPredictions {
  SharedBytes big_bed;
  float cutoff = 0;
  std::int64_t count = 0;
  std::vector<Prediction> best;  // the first few hundred, best first
};

// One pass over the whole of a track, for what a view cannot compute on demand: coarse zoom records, and predictions at
// the default cutoff. It goes first where it was last wanted. One thread advances it while any others read it.
class Survey {
 public:
  // Starts from the file at `path` if an earlier survey has left one, and leaves one when it ends.
  Survey(std::shared_ptr<const WindowTrack> track, std::filesystem::path path);

  // That of a zoom level, and at least 8 kb wide. Finer levels are quick to compute on demand.
  [[nodiscard]] std::int64_t cells_per_record() const { return cells_per_record_; }

  // The summaries of some records, or none if they are not all there yet; they then come next.
  [[nodiscard]] StatusOr<std::optional<std::vector<ValueSummary>>> Records(std::int32_t contig, Span records);

  // Null until the survey has ended.
  [[nodiscard]] StatusOr<std::shared_ptr<const SurveyedPredictions>> Predictions() const;

  // From 0 to 1.
  [[nodiscard]] double progress() const;

  // Does a fraction of a second's work, on all threads. Returns whether there is more.
  bool Advance(Task& task);

  void Want() { last_wanted_ = std::chrono::steady_clock::now(); }
  [[nodiscard]] std::chrono::steady_clock::time_point last_wanted() const { return last_wanted_; }

 private:
  [[nodiscard]] std::int64_t cells_per_piece() const;
  [[nodiscard]] Locus CellsOf(std::size_t piece) const;
  [[nodiscard]] bool Fits(const v1::SurveyContent& content) const;
  Status Begin(Task& task);
  Status SurveyNextPieces(const Task& task);
  [[nodiscard]] StatusOr<v1::SurveyPiece> SurveyPiece(std::size_t piece, const Task& task) const;
  Status Conclude();

  std::shared_ptr<const WindowTrack> track_;
  std::filesystem::path path_;
  std::int64_t cells_per_record_;
  std::vector<std::size_t> pieces_before_ = {0};  // each contig, and the end
  std::atomic<std::chrono::steady_clock::time_point> last_wanted_;
  bool begun_ = false;
  bool stored_ = false;

  mutable std::mutex mutex_;
  v1::SurveyContent content_;  // a piece is done once it has summaries
  std::size_t done_ = 0;
  std::size_t next_ = 0;
  std::shared_ptr<const SurveyedPredictions> predictions_;
  Status failure_;
};

}  // namespace cistream
