#include "tracks/survey.h"

#include <algorithm>
#include <cmath>

#include "analysis/cutoff.h"
#include "base/atomic_file.h"
#include "base/parallel.h"
#include "model/sealed_file.h"

namespace cistream {
namespace {

constexpr SealedFormat kSurveyFormat = {"cistream survey", 1};
constexpr std::int64_t kRecordsPerPiece = 16;
constexpr int kNumbersPerSummary = 5;
constexpr std::size_t kBestPredictions = 500;

std::int64_t CellsPerSurveyedRecord(std::int64_t step) {
  std::int64_t cells = kCellsPerZoomRecord;
  while (cells * step < 8192) cells *= 4;
  return cells;
}

}  // namespace

std::vector<ValueSummary> SummariseRecords(std::span<const float> values, std::int64_t cells_per_record,
                                           std::int64_t step) {
  std::vector<ValueSummary> summaries;
  std::vector<float> present;
  for (std::int64_t start = 0; start < std::ssize(values); start += cells_per_record) {
    present.clear();
    std::ranges::remove_copy_if(Slice(values, {start, std::min(std::ssize(values), start + cells_per_record)}),
                                std::back_inserter(present), [](float value) { return std::isnan(value); });
    summaries.push_back(ValueSummary::Of(present, step));
  }
  return summaries;
}

Survey::Survey(std::shared_ptr<const WindowTrack> track, std::filesystem::path path)
    : track_(std::move(track)), path_(std::move(path)), cells_per_record_(CellsPerSurveyedRecord(track_->grid().step)) {
  for (std::int32_t contig = 0; contig < track_->contigs().size(); ++contig) {
    const std::int64_t pieces = (track_->CellCount(contig) + cells_per_piece() - 1) / cells_per_piece();
    pieces_before_.push_back(pieces_before_.back() + static_cast<std::size_t>(pieces));
  }
}

std::int64_t Survey::cells_per_piece() const { return kRecordsPerPiece * cells_per_record_; }

Locus Survey::CellsOf(std::size_t piece) const {
  const auto contig =
      static_cast<std::int32_t>(std::ranges::upper_bound(pieces_before_, piece) - pieces_before_.begin() - 1);
  const std::int64_t start = static_cast<std::int64_t>(piece - pieces_before_[contig]) * cells_per_piece();
  return {contig, {start, std::min(track_->CellCount(contig), start + cells_per_piece())}};
}

StatusOr<std::optional<std::vector<ValueSummary>>> Survey::Records(std::int32_t contig, Span records) {
  const std::scoped_lock lock(mutex_);
  RETURN_IF_ERROR(failure_);
  std::vector<ValueSummary> summaries;
  for (std::int64_t record = records.start; record < records.end; ++record) {
    const auto piece = static_cast<int>(pieces_before_[contig] + record / kRecordsPerPiece);
    if (piece >= content_.pieces_size() || content_.pieces(piece).summaries().empty()) {
      next_ = piece;
      Want();
      return std::nullopt;
    }
    const double* const numbers =
        content_.pieces(piece).summaries().data() + record % kRecordsPerPiece * kNumbersPerSummary;
    summaries.push_back({static_cast<std::uint64_t>(numbers[0]), numbers[1], numbers[2], numbers[3], numbers[4]});
  }
  return summaries;
}

StatusOr<std::shared_ptr<const SurveyedPredictions>> Survey::Predictions() const {
  const std::scoped_lock lock(mutex_);
  RETURN_IF_ERROR(failure_);
  return predictions_;
}

double Survey::progress() const {
  const std::scoped_lock lock(mutex_);
  return predictions_ != nullptr ? 1 : static_cast<double>(done_) / static_cast<double>(pieces_before_.back() + 1);
}

bool Survey::Advance(Task& task) {
  const bool concluding = begun_ && done_ == pieces_before_.back();
  const Status status = RunWithThreads(0, [&] {
    if (concluding) return Conclude();
    return std::exchange(begun_, true) ? SurveyNextPieces(task) : Begin(task);
  });
  const std::scoped_lock lock(mutex_);
  failure_ = status;
  return status.ok() && !concluding;
}

bool Survey::Fits(const v1::SurveyContent& content) const {
  return std::cmp_equal(content.pieces_size(), pieces_before_.back()) &&
         std::ranges::all_of(content.pieces(), [](const v1::SurveyPiece& piece) {
           return piece.summaries_size() == kRecordsPerPiece * kNumbersPerSummary &&
                  piece.passing_cells_size() == piece.passing_scores_size();
         });
}

Status Survey::Begin(Task& task) {
  v1::SurveyContent content;
  const StatusOr<SharedBytes> file = MapFile(path_);
  stored_ = file.ok() && Unseal(kSurveyFormat, file->bytes, content).ok() && Fits(content);
  if (!stored_) {
    content.Clear();
    // A genome with no scored window has no cutoff, and no predictions.
    const StatusOr<v1::PredictionSummary> cutoff = ChooseCutoff({}, *track_, task);
    if (!absl::IsInvalidArgument(cutoff.status())) RETURN_IF_ERROR(cutoff.status());
    if (cutoff.ok()) content.set_cutoff(cutoff->cutoff());
    for (std::size_t piece = 0; piece < pieces_before_.back(); ++piece) content.add_pieces();
  }
  const std::scoped_lock lock(mutex_);
  content_ = std::move(content);
  done_ = stored_ ? pieces_before_.back() : 0;
  return Ok();
}

StatusOr<v1::SurveyPiece> Survey::SurveyPiece(std::size_t piece, const Task& task) const {
  const auto [contig, cells] = CellsOf(piece);
  ASSIGN_OR_RETURN(std::vector<float> values, track_->Values(contig, cells, task));
  values.resize(static_cast<std::size_t>(cells_per_piece()), kNoScore);
  v1::SurveyPiece result;
  for (const ValueSummary& summary : SummariseRecords(values, cells_per_record_, track_->grid().step)) {
    for (const double number :
         {static_cast<double>(summary.bases), summary.min, summary.max, summary.sum, summary.sum_of_squares}) {
      result.add_summaries(number);
    }
  }
  for (std::uint32_t cell = 0; cell < values.size(); ++cell) {
    if (std::isnan(values[cell]) || values[cell] < content_.cutoff()) continue;
    result.add_passing_cells(cell);
    result.add_passing_scores(values[cell]);
  }
  return result;
}

Status Survey::SurveyNextPieces(const Task& task) {
  const std::size_t total = pieces_before_.back();
  const std::size_t batch = std::min(total - done_, 16 * static_cast<std::size_t>(Concurrency()));
  std::vector<int> pieces;
  for (const std::scoped_lock lock(mutex_); pieces.size() < batch; next_ = (next_ + 1) % total) {
    if (content_.pieces(static_cast<int>(next_)).summaries().empty()) pieces.push_back(static_cast<int>(next_));
  }
  return ParallelTry(pieces.size(), 1, [&](std::size_t i) -> Status {
    ASSIGN_OR_RETURN(v1::SurveyPiece piece, SurveyPiece(pieces[i], task));
    const std::scoped_lock lock(mutex_);
    *content_.mutable_pieces(pieces[i]) = std::move(piece);
    ++done_;
    return Ok();
  });
}

Status Survey::Conclude() {
  // On a full disk the survey is simply made again after a restart.
  if (!stored_) WriteFileAtomically(path_, Seal(kSurveyFormat, content_), 0600).IgnoreError();
  MemorySink big_bed;
  std::vector<Prediction> all;
  PredictionWriter writer(*track_, content_.cutoff(), &big_bed, nullptr, &all);
  for (const std::int32_t contig : track_->contigs().InNameOrder()) {
    for (std::size_t index = pieces_before_[contig]; index < pieces_before_[contig + 1]; ++index) {
      const v1::SurveyPiece& piece = content_.pieces(static_cast<int>(index));
      for (int i = 0; i < piece.passing_cells_size(); ++i) {
        RETURN_IF_ERROR(
            writer.Add({contig, CellsOf(index).span.start + piece.passing_cells(i), {piece.passing_scores(i)}}));
      }
    }
  }
  RETURN_IF_ERROR(writer.Finish());
  std::vector<Prediction> best(std::min(all.size(), kBestPredictions));
  std::ranges::partial_sort_copy(all, best, std::greater(), &Prediction::best_score, &Prediction::best_score);
  const std::scoped_lock lock(mutex_);
  predictions_ =
      std::make_shared<SurveyedPredictions>(big_bed.Share(), content_.cutoff(), writer.count(), std::move(best));
  return Ok();
}

}  // namespace cistream
