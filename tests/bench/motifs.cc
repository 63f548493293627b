// The motif engine in memory, with JASPAR's vertebrate library on chr20. Rates are in motifs x bases per second.

#include "support/motifs.h"

#include "bench/bench.h"
#include "motifs/affinity.h"
#include "motifs/weight_matrix.h"
#include "support/files.h"

namespace cistream::test {
namespace {

// `count` of the 879, evenly spaced from the first that has sites at p <= 1e-4.
std::vector<Motif> SomeMotifs(std::size_t count) {
  const std::vector<Motif> all = Must(ReadMotifFile(SharedData("motifs/JASPAR2024_vertebrates.transfac.gz")));
  std::vector<Motif> some(count);
  for (std::size_t i = 0; i < count; ++i) some[i] = all[(1 + i * all.size() / count) % all.size()];
  return some;
}

std::vector<Base> SomeBases(std::size_t count) {
  std::string letters;
  for (const std::string& sequence : ReadSequences("100k.fa")) letters += sequence;
  return EncodeBases(letters.substr(0, count));
}

void CountWork(benchmark::State& state, std::size_t work) {
  state.SetItemsProcessed(state.iterations() * static_cast<std::int64_t>(work));
}

void Thresholds(benchmark::State& state) {
  const std::vector<Motif> motifs = SomeMotifs(879);
  TimeOnCpu(state, [&] { return MakeMatrices(motifs, {}, Task()).status(); });
}

void ScanMotifs(benchmark::State& state, std::size_t count) {
  const std::vector<WeightMatrix> matrices = Must(MakeMatrices(SomeMotifs(count), {}, Task()));
  const std::vector<Base> bases = SomeBases(10'000'000);
  TimeOnCpu(state, [&] {
    benchmark::DoNotOptimize(FindAllSites(matrices, ScanText(bases), {0, std::ssize(bases)}));
    return Ok();
  });
  CountWork(state, count * bases.size());
}

void Affinities(benchmark::State& state) {
  const AffinityModel model(SomeMotifs(879), 0.5);
  const std::vector<Base> bases = SomeBases(100'000);
  TimeOnCpu(state, [&] {
    for (std::size_t start = 0; start < bases.size(); start += 1000)
      Must(model.Affinities(Bases(bases).subspan(start, 1000), Task()));
    return Ok();
  });
  CountWork(state, model.size() * bases.size());
}

}  // namespace

BENCHMARK(Thresholds)->Apply(OnOneCore);
BENCHMARK_CAPTURE(ScanMotifs, 1, 1)->Apply(OnOneCore);
BENCHMARK_CAPTURE(ScanMotifs, 20, 20)->Apply(OnOneCore);
BENCHMARK_CAPTURE(ScanMotifs, 879, 879)->Apply(OnOneCore);
BENCHMARK(Affinities)->Apply(OnOneCore);

}  // namespace cistream::test
