#include "analysis/predictions.h"

#include <array>
#include <cmath>

namespace cistream {
namespace {

constexpr std::array<BedColumn, 4> kPeakColumns = {{{"float", "signalValue", "Score of the best window"},
                                                    {"float", "pValue", "Not used: -1"},
                                                    {"float", "qValue", "Not used: -1"},
                                                    {"int", "peak", "Middle of the best window, from chromStart"}}};

constexpr BedSchema kPredictionSchema = {"prediction", "Merged windows that reach the cutoff",
                                         "1000 / (1 + exp(-signalValue))", kPeakColumns, true};

}  // namespace

PredictionWriter::PredictionWriter(const WindowTrack& track, float cutoff, ByteSink* big_bed, File* bed,
                                   std::vector<Prediction>* list)
    : track_(track), cutoff_(cutoff), bed_(bed), list_(list) {
  if (big_bed != nullptr) big_bed_.emplace(*big_bed, track.contigs(), kPredictionSchema);
}

Status PredictionWriter::Add(const TrackPiece& piece) {
  for (std::size_t i = 0; i < piece.values.size(); ++i) {
    const float score = piece.values[i];
    if (std::isnan(score) || score < cutoff_) continue;
    const Span window = track_.tiling().Window(piece.first_cell + static_cast<std::int64_t>(i));
    const Prediction own = {{piece.contig, window}, score, window.start + window.length() / 2};
    if (!open_ || open_->locus.contig != piece.contig || open_->locus.span.end < window.start) {
      RETURN_IF_ERROR(Close());
      open_ = own;
    }
    open_->locus.span.end = window.end;
    if (score > open_->best_score) open_ = Prediction{open_->locus, score, own.summit};
  }
  return Ok();
}

Status PredictionWriter::Close() {
  if (!open_) return Ok();
  const auto [locus, score, summit] = *open_;
  if (list_ != nullptr) list_->push_back(*open_);
  bases_covered_ += locus.span.length();
  // Browsers find a name only if it is in upper case, and sort it right only if it is padded.
  const std::string columns = fmt::format("ENH{:06}\t{}\t.\t{}\t-1\t-1\t{}", ++count_,
                                          std::lround(1000 / (1 + std::exp(-score))), score, summit - locus.span.start);
  if (big_bed_) RETURN_IF_ERROR(big_bed_->Add(locus, columns));
  if (bed_ == nullptr) return Ok();
  bed_rows_ +=
      fmt::format("{}\t{}\t{}\t{}\n", track_.contigs()[locus.contig].name, locus.span.start, locus.span.end, columns);
  return bed_rows_.size() < 1 << 16 ? Ok() : bed_->Write(std::exchange(bed_rows_, {}));
}

Status PredictionWriter::Finish() {
  RETURN_IF_ERROR(Close());
  if (bed_ != nullptr) RETURN_IF_ERROR(bed_->Write(bed_rows_));
  return big_bed_ ? big_bed_->Finish() : Ok();
}

}  // namespace cistream
