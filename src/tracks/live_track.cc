#include "tracks/live_track.h"

#include <algorithm>

namespace cistream {

namespace {

// Those on contigs that this genome has too, with the same lengths.
std::vector<Locus> TrainingPeaks(const TrainedModel& model, const ContigList& genome) {
  std::vector<Locus> loci;
  for (const v1::ContigPeaks& peaks : model.peaks) {
    const StatusOr<std::int32_t> contig = genome.Find(peaks.contig());
    if (!contig.ok() || genome[*contig].length != peaks.contig_length()) continue;
    for (int i = 0; i < std::min(peaks.starts_size(), peaks.lengths_size()); ++i) {
      const Span span = {peaks.starts(i), std::int64_t{peaks.starts(i)} + peaks.lengths(i)};
      if (span.length() > 0 && span.end <= peaks.contig_length()) loci.push_back({*contig, span});
    }
  }
  std::ranges::sort(loci, {}, [&](const Locus& locus) { return std::tie(genome[locus.contig].name, locus.span); });
  return loci;
}

StatusOr<SharedBytes> EncodePeaks(std::span<const Locus> peaks, const ContigList& genome) {
  MemorySink file;
  BigBedWriter writer(file, genome, {"peak", "The positives that a model was trained on", "Not used"});
  for (const Locus& peak : peaks) RETURN_IF_ERROR(writer.Add(peak, ".\t0\t."));
  RETURN_IF_ERROR(writer.Finish());
  return file.Share();
}

}  // namespace

StatusOr<LiveTrack> LiveTrack::Create(std::shared_ptr<const WindowTrack> windows, const HubAssembly& assembly,
                                      std::string key, std::filesystem::path survey_path,
                                      std::shared_ptr<BlockCache> cache) {
  LiveTrack track = {.survey = std::make_shared<Survey>(windows, std::move(survey_path))};
  ASSIGN_OR_RETURN(track.scores,
                   LiveBigWig::Create({windows, assembly.Contigs(), track.survey, std::move(cache), std::move(key)},
                                      windows->tiling().width));
  const std::vector<Locus> peaks = TrainingPeaks(windows->model(), windows->contigs());
  ASSIGN_OR_RETURN(track.peaks_file, EncodePeaks(peaks, windows->contigs()));
  if (!peaks.empty()) track.first_peak = peaks.front();
  track.windows = std::move(windows);
  return track;
}

}  // namespace cistream
