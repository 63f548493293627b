#include <atomic>
#include <cmath>
#include <thread>

#include "cistream/v1/scoring.grpc.pb.h"
#include "end-to-end/world_files.h"
#include "store/catalog.h"

namespace cistream::test {
namespace {

v1::StreamScoresRequest BatchFor(const Words& models, const std::vector<v1::Record>& records) {
  v1::StreamScoresRequest request;
  for (const std::string& name : models) request.mutable_batch()->add_models(name);
  request.mutable_batch()->set_genome("g");
  request.mutable_batch()->mutable_input()->mutable_records()->Add(records.begin(), records.end());
  return request;
}

// One open StreamScores call.
class ScoreStream {
 public:
  ScoreStream(const Daemon& daemon, const std::shared_ptr<grpc::Channel>& channel)
      : context(daemon.Context()), stream(v1::ScoringService::NewStub(channel)->StreamScores(context.get())) {}

  StatusOr<v1::ScoreResponse> Ask(const v1::StreamScoresRequest& request) const {
    v1::StreamScoresResponse response;
    if (stream->Write(request) && stream->Read(&response)) return response.batch();
    const grpc::Status status = stream->Finish();
    return Status(static_cast<StatusCode>(status.error_code()), status.error_message());
  }

  std::unique_ptr<grpc::ClientContext> context;
  std::unique_ptr<grpc::ClientReaderWriter<v1::StreamScoresRequest, v1::StreamScoresResponse>> stream;
};

// Asks for a track with one value per base.
auto OpenTrack(grpc::ClientContext& context, const std::shared_ptr<grpc::Channel>& channel, const std::string& genome) {
  auto stream = v1::ScoringService::NewStub(channel)->StreamTrack(&context);
  v1::StreamTrackRequest request;
  request.mutable_settings()->set_model("m");
  request.mutable_settings()->set_genome(genome);
  request.mutable_settings()->set_step(1);
  stream->WriteLast(request, {});
  return stream;
}

std::string LargeGenome() {
  Random random(1);
  return AsFasta({{"chr1", RandomDna(random, 30'000'000)}});
}

}  // namespace

using Streams = WorldFiles;

TEST_F(Streams, ScoreAnyItemForSeveralModelsAndSurviveBadOnes) {
  const auto other = MotifModel(2);
  const auto daemon = StartDaemon({"--model", "other=" + folder.Write("other.cism", EncodeModelFile(*other))});
  const std::string letters = world.Letters("chr1", 5000, 5121);
  std::vector<v1::Record> records = {
      SequenceRecords({letters}).records(0), RegionRecord("chr9", 0, 100), RegionRecord("1", 5000, 5121), {}, {}};
  records[2].set_name("my id");
  v1::Variant& variant = *records[3].mutable_variant();
  variant.set_contig("chr1");
  variant.set_position(5061);
  variant.set_ref(letters.substr(60, 1));
  variant.set_alt(OtherStrand(variant.ref()));

  const ScoreStream call(*daemon, daemon->Channel());
  for (int round = 0; round < 2; ++round) {
    const v1::ScoreResponse answer = Must(call.Ask(BatchFor({"m", "other"}, records)));
    EXPECT_THAT(answer.names(), ElementsAre("s1", "chr9:0-100", "my id", HasSubstr("chr1:5061:"), ""));
    ASSERT_EQ(answer.errors_size(), 2);
    EXPECT_EQ(answer.errors(0).index(), 1U);
    EXPECT_THAT(answer.errors(0).message(), HasSubstr("no contig \"chr9\""));
    for (const auto& [result, expected] : {std::pair(answer.results(0), trained), {answer.results(1), other}}) {
      const float reference = ScoreOf(*expected, letters);
      const float alternative = ScoreOf(*expected, std::string(letters).replace(60, 1, variant.alt()));
      EXPECT_THAT(result.scores(),
                  ElementsAre(reference, testing::IsNan(), reference, alternative - reference, testing::IsNan()));
      EXPECT_EQ(result.ref_scores(3), reference);
      EXPECT_EQ(result.version(), VersionOf(EncodeModelFile(*expected)));
    }
  }
  EXPECT_THAT(ErrorOf(call.Ask(BatchFor({"m"}, std::vector<v1::Record>(10'001)))), HasSubstr("smaller"));
  const ScoreStream oversized(*daemon, daemon->Channel());
  EXPECT_THAT(ErrorOf(oversized.Ask(BatchFor({"m"}, {SequenceRecords({std::string(5 << 20, 'A')}).records(0)})),
                      StatusCode::kResourceExhausted),
              HasSubstr("larger than max"));
}

TEST_F(Streams, ARequestThatCannotBeParsedIsNotTheEnd) {
  const auto daemon = StartDaemon();
  v1::StreamScoresRequest request = BatchFor({"m"}, {RegionRecord("chr1", 5000, 5200)});
  request.mutable_batch()->clear_genome();
  const ScoreStream call(*daemon, daemon->Channel());
  EXPECT_THAT(Must(call.Ask(request)).errors(0).message(), HasSubstr("need a genome"));
  request.mutable_batch()->set_genome("caf\xE9");
  EXPECT_THAT(ErrorOf(call.Ask(request)), HasSubstr("UTF-8"));
}

TEST_F(Streams, FinishOnTheVersionThatTheyBeganWith) {
  const auto daemon = StartDaemon();
  const v1::StreamScoresRequest request = BatchFor({"m"}, {RegionRecord("chr1", 5000, 5200)});
  const ScoreStream early(*daemon, daemon->Channel());
  const std::string before = Must(early.Ask(request)).DebugString();
  ASSERT_EQ(daemon->Run({"model", "add", "m", folder.Write("other.cism", EncodeModelFile(*MotifModel(2)))}).status, 0);
  EXPECT_NE(Must(ScoreStream(*daemon, daemon->Channel()).Ask(request)).DebugString(), before);
  ASSERT_EQ(daemon->Run({"genome", "remove", "g"}).status, 0);
  EXPECT_EQ(Must(early.Ask(request)).DebugString(), before);
}

TEST_F(Streams, PastTheLimitAreRefusedAtOnce) {
  const auto daemon = StartDaemon({"--max-calls", "1"});
  const v1::StreamScoresRequest request = BatchFor({"m"}, {});
  const ScoreStream first(*daemon, daemon->Channel());
  Must(first.Ask(request));
  EXPECT_THAT(ErrorOf(ScoreStream(*daemon, daemon->Channel()).Ask(request), StatusCode::kResourceExhausted),
              HasSubstr("limit of 1"));
  first.context->TryCancel();
  WaitUntil([&] { return ScoreStream(*daemon, daemon->Channel()).Ask(request).ok(); });
}

TEST_F(Streams, ADeadlineStopsTheWork) {
  const auto daemon = StartDaemon({"--genome", "large=" + folder.Write("large.fa", LargeGenome())});
  v1::ScoreRequest hours_of_work =
      BatchFor(Words(10, "m"), std::vector(10'000, RegionRecord("chr1", 0, 30'000'000))).batch();
  hours_of_work.set_genome("large");
  const auto context = daemon->Context();
  context->set_deadline(std::chrono::system_clock::now() + std::chrono::seconds(1));
  v1::ScoreResponse response;
  EXPECT_EQ(v1::ScoringService::NewStub(daemon->Channel())->Score(context.get(), hours_of_work, &response).error_code(),
            grpc::DEADLINE_EXCEEDED);
  WaitUntil([&] { return daemon->Metric(R"(cistream_requests_total{method="Score",status="CANCELLED"})") == 1; });
}

// A quarter of the callers stall on a long track, a quarter vanish, and the rest check every score against the version
// that its reply names.
TEST_F(Streams, TwoHundredAtOnceWhileTheModelIsReplaced) {
  constexpr int kCallers = 200;
  const int waves = LongRun() ? 12 : 3;
  const auto daemon = StartDaemon({"--quiet", "--genome", "large=" + folder.Write("large.fa", LargeGenome())});
  const std::array files = {model, folder.Write("other.cism", EncodeModelFile(*MotifModel(2)))};
  const std::map<std::string, std::shared_ptr<const TrainedModel>> models = {
      {VersionOf(ReadFile(files[0])), trained}, {VersionOf(ReadFile(files[1])), MotifModel(2)}};
  std::atomic<int> checked = 0;
  const auto check_scores = [&](int seed, const std::shared_ptr<grpc::Channel>& channel) {
    Random random(seed);
    const ScoreStream call(*daemon, channel);
    std::string first_version;
    for (int i = 0; i < 20; ++i, ++checked) {
      const std::int64_t start = 1000 + random.Below(90'000);
      const auto answer = call.Ask(BatchFor({"m"}, {RegionRecord("chr2", start, start + 300)}));
      ASSERT_TRUE(answer.ok()) << answer.status();
      if (i == 0) first_version = answer->results(0).version();
      ASSERT_EQ(answer->results(0).version(), first_version);
      ASSERT_EQ(answer->results(0).scores(0),
                ScoreOf(*models.at(first_version), world.Letters("chr2", start, start + 300)));
    }
    call.context->TryCancel();
  };

  const std::jthread replacer([&](const std::stop_token& stop) {
    for (std::size_t i = 0; !stop.stop_requested(); ++i)
      EXPECT_EQ(daemon->Run({"model", "add", "m", files[i % 2]}).status, 0);
  });
  std::vector<std::int64_t> memory;
  for (int wave = 0; wave < waves; ++wave) {
    std::vector<std::unique_ptr<grpc::ClientContext>> contexts;
    std::vector<std::unique_ptr<grpc::ClientReaderWriter<v1::StreamTrackRequest, v1::StreamTrackResponse>>> unread;
    std::vector<std::jthread> checkers;
    const auto channel = daemon->Channel();
    for (int i = 0; i < kCallers / 2; ++i) {
      unread.push_back(OpenTrack(*contexts.emplace_back(daemon->Context()), channel, "large"));
      checkers.emplace_back(check_scores, wave * kCallers + i, channel);
    }
    for (int i = 0; i < kCallers / 4; ++i) contexts[i]->TryCancel();
    checkers.clear();
    memory.push_back(daemon->process().Memory("RssAnon"));
    for (const auto& context : contexts) context->TryCancel();
    WaitUntil([&] { return daemon->Metric("cistream_calls") <= 1; });
  }
  EXPECT_EQ(checked, waves * kCallers / 2 * 20);
  RecordProperty("memory", testing::PrintToString(memory));
#ifndef __SANITIZE_ADDRESS__  // which holds on to freed memory
  EXPECT_LT(std::ranges::max(memory), 400 << 20) << "one unread track alone is 120 MB";
#endif
}

}  // namespace cistream::test
