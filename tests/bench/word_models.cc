// What is timed in memory or over gRPC. tests/bench/run.sh makes the inputs, and times whole commands.

#include <benchmark/benchmark.h>
#include <bigWig.h>
#include <google/protobuf/empty.pb.h>
#include <grpcpp/impl/client_unary_call.h>

#include <algorithm>
#include <chrono>
#include <random>

#include "analysis/record_scores.h"
#include "analysis/scan.h"
#include "analysis/training.h"
#include "base/parallel.h"
#include "bench/bench.h"
#include "cistream/v1/scoring.grpc.pb.h"
#include "support/checks.h"
#include "support/daemon.h"
#include "support/dna.h"
#include "support/models.h"

namespace cistream::test {
namespace {

void Train(benchmark::State& state, const std::string& set) {
  const std::vector<std::string> positives = ReadSequences(set + ".pos.fa");
  const std::vector<std::string> negatives = ReadSequences(set + ".neg.fa");
  TimeOnCpu(state, [&] { return TrainOn(positives, negatives, {}, 0).status(); });
}

void Score100k(benchmark::State& state) {
  const auto model = LoadModel("nfe2.cism");
  RecordSet input;
  Must(input.Add(SequenceRecords(ReadSequences("100k.fa")), nullptr));
  TimeOnCpu(state,
            [&] { return ScoreRecords(input, std::array{model.get()}, nullptr, std::nullopt, Task()).status(); });
}

v1::TrackSettings TrackOf(int window, int step) {
  v1::TrackSettings settings;
  settings.set_window(window);
  settings.set_step(step);
  return settings;
}

void ScanChr20(benchmark::State& state, const std::string& model, int window, int step) {
  const Scan scan = Must(Scan::Create(TrackOf(window, step), LoadModel(model), Chr20()));
  Task task;
  TimeOnCpu(state,
            [&] { return scan.Stream(scan.Track(), task, [](const TrackPiece& /*piece*/) { return Ok(); }).status(); });
}

const std::vector<float>& TwentyMillionValues() {
  static const std::vector<float> values = [] {
    std::vector<float> made(20'000'000);
    std::mt19937 engine(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the same values each time
    std::ranges::generate(made, [&, noise = std::normal_distribution<float>()]() mutable { return noise(engine); });
    return made;
  }();
  return values;
}

void WriteBigWig(benchmark::State& state, bool with_libbigwig) {
  std::vector<float> values = TwentyMillionValues();
  constexpr std::uint32_t kStep = 50;
  auto length = static_cast<std::uint32_t>(values.size() * kStep);
  std::string name = "chr1";
  const auto ours = [&](File& file) {
    ContigList contigs;
    Must(contigs.Add({name, length}));
    BigWigWriter writer(file, contigs, {0, kStep});
    Must(writer.Add(0, 0, values));
    return writer.Finish();
  };
  const auto theirs = [&](File& file) {
    bwInit(1 << 17);
    bigWigFile_t* const out = bwOpen(file.OwnPath().data(), nullptr, "w");
    char* names = name.data();
    bwCreateHdr(out, 10);
    out->cl = bwCreateChromList(&names, &length, 1);
    bwWriteHdr(out);
    bwAddIntervalSpanSteps(out, names, 0, kStep, kStep, values.data(), static_cast<std::uint32_t>(values.size()));
    bwClose(out);
    return Ok();
  };
  TimeOnCpu(state, [&] {
    File file = Must(File::Scratch());
    const Status status = with_libbigwig ? theirs(file) : ours(file);
    state.counters["MB"] = static_cast<double>(std::filesystem::file_size(file.OwnPath())) / 1e6;
    return status;
  });
}

Daemon& RunningDaemon() {
  static const Folder folder;
  static Daemon daemon(folder / "data",
                       {"--genome", "g=" + BenchFile("chr20.2bit"), "--model", "m=" + BenchFile("nfe2.cism")});
  return daemon;
}

// Reports the median and the 99th percentile of one request, in microseconds.
template <typename Request>
void TimeEach(benchmark::State& state, const Request& request) {
  Random random(state.thread_index());
  std::vector<double> times;
  request(1'000'000);
  while (state.KeepRunning()) {
    const auto start = Clock::now();
    request(1'000'000 + random.Below(20'000'000));
    times.push_back(std::chrono::duration<double, std::micro>(Clock::now() - start).count());
  }
  std::ranges::sort(times);
  state.counters["median_us"] = {times[times.size() / 2], benchmark::Counter::kAvgThreads};
  state.counters["p99_us"] = {times[times.size() * 99 / 100], benchmark::Counter::kAvgThreads};
  state.SetItemsProcessed(state.iterations());
}

void MustSucceed(const grpc::Status& status) {
  Must(Status(static_cast<StatusCode>(status.error_code()), status.error_message()));
}

// The baseline of a query: a health check, plus the same scoring in memory.
void HealthCheckAndScore(benchmark::State& state) {
  const auto channel = RunningDaemon().Channel();
  const auto model = LoadModel("nfe2.cism");
  const grpc::internal::RpcMethod check("/grpc.health.v1.Health/Check", grpc::internal::RpcMethod::NORMAL_RPC, channel);
  TimeEach(state, [&](std::int64_t start) {
    grpc::ClientContext context;
    google::protobuf::Empty message;
    MustSucceed(grpc::internal::BlockingUnaryCall(channel.get(), check, &context, google::protobuf::Empty(), &message));
    benchmark::DoNotOptimize(
        Must(model->model->Score({Must(Chr20()->Read({0, {start, start + 1000}})), std::nullopt})));
  });
}

void Query1kb(benchmark::State& state, bool during_job) {
  const Daemon& daemon = RunningDaemon();
  std::string job;
  if (during_job) {
    job = daemon
              .Run({"train", BenchFile("forebrain.pos.fa"), "--negatives", BenchFile("forebrain.neg.fa"), "--folds",
                    "100", "--name", "busy", "--detach"})
              .Table()[0][0];
  }
  const auto stub = v1::ScoringService::NewStub(daemon.Channel());
  TimeEach(state, [&](std::int64_t start) {
    v1::ScoreRequest request;
    request.add_models("m");
    request.set_genome("g");
    *request.mutable_input()->add_records() = RegionRecord("20", start, start + 1000);
    v1::ScoreResponse response;
    MustSucceed(stub->Score(daemon.Context().get(), request, &response));
  });
  if (!during_job) return;
  const auto asked = Clock::now();
  state.SetLabel("the job was " + daemon.Run({"job", "cancel", job}).Table().at(1).at(1));
  state.counters["cancel_ms"] = MillisecondsSince(asked);
}

void StreamChr20(benchmark::State& state) {
  const auto stub = v1::ScoringService::NewStub(RunningDaemon().Channel());
  v1::StreamTrackRequest request;
  *request.mutable_settings() = TrackOf(300, 50);
  request.mutable_settings()->set_model("m");
  request.mutable_settings()->set_genome("g");
  while (state.KeepRunning()) {
    const auto context = RunningDaemon().Context();
    context->AddMetadata("cistream-threads", std::to_string(state.range(0)));
    const auto stream = stub->StreamTrack(context.get());
    stream->WriteLast(request, {});
    for (v1::StreamTrackResponse response; stream->Read(&response);) benchmark::DoNotOptimize(response);
    MustSucceed(stream->Finish());
  }
}

void AsRequests(benchmark::internal::Benchmark* timing) {
  timing->Iterations(20'000)->UseRealTime()->Unit(benchmark::kMicrosecond);
}

BENCHMARK_CAPTURE(Train, nfe2, "nfe2")->Apply(OnCpus);
BENCHMARK_CAPTURE(Train, forebrain, "forebrain")->Apply(OnCpus);
BENCHMARK(Score100k)->Apply(OnCpus);
BENCHMARK_CAPTURE(ScanChr20, gkm, "nfe2.cism", 300, 50)->Apply(OnCpus);
BENCHMARK_CAPTURE(ScanChr20, kmer, "kmer.cism", 1000, 500)->Apply(OnCpus);
BENCHMARK_CAPTURE(WriteBigWig, cistream, false)->Apply(OnCpus);
BENCHMARK_CAPTURE(WriteBigWig, libBigWig, true)->Args({1, 512})->UseRealTime()->Unit(benchmark::kMillisecond);
BENCHMARK(HealthCheckAndScore)->Apply(AsRequests);
BENCHMARK_CAPTURE(Query1kb, idle, false)->Apply(AsRequests)->Threads(1)->Threads(8);
BENCHMARK_CAPTURE(Query1kb, during_a_job, true)->Apply(AsRequests);
BENCHMARK(StreamChr20)->ArgName("threads")->Arg(1)->Arg(2)->UseRealTime()->Unit(benchmark::kMillisecond)->MinTime(2);

}  // namespace
}  // namespace cistream::test

BENCHMARK_MAIN();
