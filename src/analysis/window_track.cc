#include "analysis/window_track.h"

#include <algorithm>

namespace cistream {

StatusOr<Tiling> Tiling::For(const TrainedModel& model, std::optional<std::int64_t> width,
                             std::optional<std::int64_t> step) {
  Tiling tiling = {.width = width.value_or(model.info.window())};
  tiling.step = step.value_or(std::min(tiling.step, tiling.width));
  if (!InRange(tiling.width, 1, kMaxWindow)) {
    return BadInput("the window is {} bases; give a --window from 1 to {}", tiling.width, kMaxWindow);
  }
  if (!InRange(tiling.step, 1, tiling.width)) {
    return BadInput("the step is {} bases; it must be from 1 to the window, {}", tiling.step, tiling.width);
  }
  return tiling;
}

std::int64_t WindowTrack::CellCount(std::int32_t contig) const {
  const std::int64_t room = contigs()[contig].length - tiling_.width;
  return room < 0 ? 0 : room / tiling_.step + 1;
}

StatusOr<std::vector<Span>> WindowTrack::CellsWithValues(std::int32_t contig) const {
  const std::optional<int> shortest = model_->model->shortest_scored();
  if (!shortest || filter_.max_repeat || !filter_.exclude.loci().empty()) {
    return Error(StatusCode::kFailedPrecondition, "the gaps of this track depend on its scores or its filters");
  }
  ASSIGN_OR_RETURN(const std::vector<Span> unknown, genome_->UnknownRuns(contig));
  const std::int64_t count = tiling_.width < *shortest ? 0 : CellCount(contig);
  const auto first_window_past = [&](std::int64_t base) { return (base - tiling_.width) / tiling_.step + 1; };
  std::vector<Span> cells;
  for (std::int64_t cell = 0, end = 0; cell < count; cell = end) {
    const Span window = tiling_.Window(cell);
    const std::span<const Span> ahead(std::ranges::upper_bound(unknown, window.start, {}, &Span::end), unknown.end());
    // Windows are alike for as long as they lie before a run of unknown bases, or within one.
    end = cell + 1;
    if (ahead.empty()) {
      end = count;
    } else if (window.end <= ahead[0].start) {
      end = first_window_past(ahead[0].start);
    } else if (ahead[0].start <= window.start && window.end <= ahead[0].end) {
      end = first_window_past(ahead[0].end);
    }
    const KnownBases known = KnownBasesOf(window, ahead);
    if (known.longest_run < *shortest || IsMostlyUnknown(known.unknown, window.length())) continue;
    if (cells.empty() || cells.back().end != cell) cells.push_back({cell, cell});
    cells.back().end = end;
  }
  return cells;
}

StatusOr<std::vector<float>> WindowTrack::Values(std::int32_t contig, Span cells, const Task& task) const {
  const Locus locus = {contig, {tiling_.Window(cells.start).start, tiling_.Window(cells.end - 1).end}};
  ASSIGN_OR_RETURN(const std::vector<Base> bases, genome_->Read(locus));
  std::vector<Span> windows(cells.size());
  for (std::size_t i = 0; i < windows.size(); ++i) windows[i] = tiling_.Window(static_cast<std::int64_t>(i));
  const auto score = [&](std::span<const Span> spans) { return model_->model->Score({bases, locus}, spans, task); };
  if (!filter_.max_repeat && !filter_.exclude.Overlaps(locus)) return score(windows);

  const std::vector<std::int64_t> repeats = CountFlagged(bases, kRepeat, windows);
  const auto passes = [&](std::size_t i) {
    const double repeat_share = static_cast<double>(repeats[i]) / static_cast<double>(tiling_.width);
    return (!filter_.max_repeat || repeats[i] == 0 || repeat_share < *filter_.max_repeat) &&
           !filter_.exclude.Overlaps({contig, tiling_.Window(cells.start + static_cast<std::int64_t>(i))});
  };
  return ScoreSome(windows, passes, score);
}

}  // namespace cistream
