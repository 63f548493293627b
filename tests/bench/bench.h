#pragma once

#include <benchmark/benchmark.h>
#include <hwy/targets.h>

#include <chrono>
#include <memory>
#include <string>
#include <vector>

#include "base/parallel.h"
#include "formats/fasta_reader.h"
#include "store/catalog.h"
#include "support/checks.h"

namespace cistream::test {

using Clock = std::chrono::steady_clock;

inline double MillisecondsSince(Clock::time_point start) {
  return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

// An input that tests/bench/run.sh has made.
inline std::string BenchFile(const std::string& name) {
  return EnvironmentVariable("CISTREAM_BENCH_FILES") + "/" + name;
}

inline std::shared_ptr<const TrainedModel> LoadModel(const std::string& name) {
  return Must(FileCatalog().GetModel(BenchFile(name))).item;
}

inline std::shared_ptr<const Genome> Chr20() {
  static const auto genome = Must(FileCatalog().GetGenome(BenchFile("chr20.2bit"), Task())).item;
  return genome;
}

inline std::vector<std::string> ReadSequences(const std::string& name) {
  std::vector<std::string> sequences;
  LineReader lines = Must(LineReader::Open(BenchFile(name)));
  Must(ReadFasta(lines, [&](const FastaPiece& piece) { return sequences.emplace_back(piece.letters), Ok(); }));
  return sequences;
}

// The arguments are the threads, and 512 or 256 for AVX-512 or AVX2. Other machines use their best for both.
inline void OnOneCore(benchmark::internal::Benchmark* timing) {
  timing->ArgNames({"threads", "bits"})
      ->Args({1, 512})

      ->Args({1, 256})
      ->UseRealTime()
      ->Unit(benchmark::kMillisecond)
      ->MinTime(2);
}

inline void OnCpus(benchmark::internal::Benchmark* timing) { timing->Apply(OnOneCore)->Args({2, 512}); }

template <typename Work>
void TimeOnCpu(benchmark::State& state, const Work& work) {
  hwy::DisableTargets(state.range(1) == 256 ? HWY_AVX3 | HWY_AVX3_DL : 0);
  state.SetLabel(hwy::TargetName(hwy::SupportedAndGeneratedTargets().front()));
  hwy::GetChosenTarget().DeInit();
  while (state.KeepRunning()) Must(RunWithThreads(static_cast<int>(state.range(0)), work));
  hwy::DisableTargets(0);
}

}  // namespace cistream::test
