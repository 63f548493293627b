// Views of a live track on a genome of human size (49 copies of chr20), read over HTTP by libBigWig.

#include <bigWig.h>

#include "analysis/window_track.h"
#include "bench/bench.h"
#include "support/daemon.h"
#include "support/dna.h"

namespace cistream::test {
namespace {

constexpr std::uint32_t kView = 100'000;

void LiveViews(benchmark::State& state) {
  const Folder folder;
  const std::string genome =
      folder.Write("human.2bit", TwoBitOfCopies(Must(Chr20()->Read({0, {0, Chr20()->contigs()[0].length}})), 49));
  const Daemon daemon(folder / "data", {"--genome", "g=" + genome});
  setenv("no_proxy", "*", 1);  // NOLINT(concurrency-mt-unsafe): no other thread reads the environment
  bwInit(1 << 13);             // what UCSC reads at a time
  std::uint32_t start = 1'000'000;
  const auto view = [&](bigWigFile_t* file) {
    start += 2 * kView;
    bwOverlappingIntervals_t* const values =
        bwGetOverlappingIntervals(file, std::string("z120").data(), start, start + kView);
    if (values == nullptr || values->l < kView / 50) state.SkipWithError("a view lacks values");
    bwDestroyOverlappingIntervals(values);
  };

  const Clock::time_point registering = Clock::now();
  benchmark::DoNotOptimize(daemon.Run({"model", "add", "m", BenchFile("nfe2.cism")}).Text());
  const std::unique_ptr<bigWigFile_t, decltype(&bwClose)> file(
      bwOpen(LinkIn(daemon.ready()["hubs"]["g"], ".live.bw").data(), nullptr, "r"), bwClose);
  view(file.get());
  state.counters["first_view_ms"] = MillisecondsSince(registering);

  while (state.KeepRunning()) view(file.get());  // each one cold, while the survey takes both cores
  state.counters["surveys"] = daemon.Metric("cistream_live_surveys");
}

void ScoreAView(benchmark::State& state) {
  const auto model = LoadModel("nfe2.cism");
  const WindowTrack track(model, Chr20(), {model->info.window(), 50});
  Must(track.Values(0, {20'000, 20'001}, Task()));
  for (std::int64_t cell = 20'000; state.KeepRunning(); cell += 2 * kView / 50)
    Must(track.Values(0, {cell, cell + kView / 50}, Task()));
}

BENCHMARK(LiveViews)->Iterations(100)->UseRealTime()->Unit(benchmark::kMillisecond);
BENCHMARK(ScoreAView)->Iterations(100)->UseRealTime()->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace cistream::test
