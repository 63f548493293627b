#include "analysis/track_source.h"

#include <algorithm>

#include "base/parallel.h"

namespace cistream {

std::vector<Locus> SelectCells(const TrackSource& source, const LocusSet* regions) {
  const Grid grid = source.grid();
  const auto cell_at = [&](std::int64_t base) { return base < grid.origin ? -1 : (base - grid.origin) / grid.step; };
  std::vector<Locus> runs;
  const auto add = [&](std::int32_t contig, Span bases) {
    runs.push_back({contig,
                    {std::max<std::int64_t>(0, cell_at(bases.start)),
                     std::min(source.CellCount(contig), cell_at(bases.end - 1) + 1)}});
  };
  if (regions != nullptr) {
    for (const Locus& region : regions->loci()) add(region.contig, region.span);
  } else {
    for (std::int32_t contig = 0; contig < source.contigs().size(); ++contig) add(contig, {0, kMaxContigLength});
  }
  const LocusSet merged(std::move(runs));
  runs.assign(merged.loci().begin(), merged.loci().end());
  std::ranges::stable_sort(runs, {},
                           [&](const Locus& run) -> const std::string& { return source.contigs()[run.contig].name; });
  return runs;
}

std::vector<Locus> SampleCells(const TrackSource& source, std::int64_t runs) {
  constexpr std::int64_t kBasesPerRun = 8192;
  const std::int64_t run_length = std::clamp<std::int64_t>(kBasesPerRun / source.grid().step, 8, 512);
  std::vector<Locus> all = SelectCells(source, nullptr);
  std::int64_t total = 0;
  for (const Locus& contig : all) total += contig.span.length();
  if (total <= runs * run_length) return all;

  // Runs are laid over the contigs end to end, so that short contigs get their share.
  std::vector<Locus> sample;
  std::int64_t before = 0;
  for (const auto& [contig, cells] : all) {
    for (std::int64_t run = before * runs / total; run < runs && run * total / runs < before + cells.end; ++run) {
      const std::int64_t start = run * total / runs - before;
      const Span part = {std::max<std::int64_t>(0, start), std::min(cells.end, start + run_length)};
      if (part.length() > 0) sample.push_back({contig, part});
    }
    before += cells.end;
  }
  return sample;
}

Status ReadTrack(const TrackSource& source, std::span<const Locus> cells, std::string_view stage, Task& task,
                 const std::function<Status(const TrackPiece&)>& consume) {
  constexpr std::int64_t kBasesPerPiece = 1 << 19;
  const std::int64_t piece_length = std::clamp<std::int64_t>(kBasesPerPiece / source.grid().step, 1, 1 << 15);
  std::vector<Locus> pieces;
  for (const auto& [contig, run] : cells) {
    for (std::int64_t start = run.start; start < run.end; start += piece_length) {
      pieces.push_back({contig, {start, std::min(run.end, start + piece_length)}});
    }
  }
  double done = 0;
  return MapInOrder<TrackPiece>(
      pieces.size(),
      [&](std::size_t i) -> StatusOr<TrackPiece> {
        RETURN_IF_ERROR(task.Check());
        ASSIGN_OR_RETURN(std::vector<float> values, source.Values(pieces[i].contig, pieces[i].span, task));
        return TrackPiece{pieces[i].contig, pieces[i].span.start, std::move(values)};
      },
      [&](const TrackPiece& piece) {
        task.Progress(stage, ++done / static_cast<double>(pieces.size()));
        return consume(piece);
      });
}

}  // namespace cistream
