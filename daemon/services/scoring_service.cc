#include <map>
#include <optional>

#include "analysis/evaluation.h"
#include "analysis/record_scores.h"
#include "analysis/top_words.h"
#include "base/text.h"
#include "cistream/v1/scoring.grpc.pb.h"
#include "services/scan_requests.h"
#include "services/services.h"

namespace cistream {
namespace {

// With these, an answer fits the 4 MiB that gRPC clients accept by default.
constexpr int kMostRecordsPerBatch = 10'000;
constexpr std::int64_t kMostScoresPerBatch = 100'000;
constexpr std::size_t kLargestAnswer = (4 << 20) - 1024;

// Scores the batches of one call, holding each model and genome at the version that it first had.
class BatchScorer {
 public:
  BatchScorer(const Backend& backend, Call& call) : backend_(backend), call_(call) {}

  Status Score(const v1::ScoreRequest& request, v1::ScoreResponse& response) {
    const int count = request.input().records_size();
    if (request.models().empty()) return BadInput("name at least one model");
    if (count > kMostRecordsPerBatch || std::int64_t{count} * request.models_size() > kMostScoresPerBatch) {
      return BadInput("a batch may have {} records and {} scores; send smaller ones", kMostRecordsPerBatch,
                      kMostScoresPerBatch);
    }
    if (request.has_window() && !InRange(request.window(), 1, kMaxWindow)) {
      return BadInput("the window must be from 1 to {}", kMaxWindow);
    }
    std::vector<const TrainedModel*> models;
    for (const std::string& name : request.models()) {
      ASSIGN_OR_RETURN(const auto* const model, Pin(models_, name, [&] { return backend_.catalog.GetModel(name); }));
      models.push_back(model->item.get());
      v1::ModelScores& result = *response.add_results();
      result.set_model(name);
      result.set_version(model->version);
    }
    ASSIGN_OR_RETURN(const auto* const genome,
                     Pin(genomes_, request.genome(), [&] { return backend_.OptionalGenome(request.genome(), call_); }));
    response.set_genome_version(genome->version);

    RETURN_IF_ERROR(arriving_.Add(request.input(), genome->item.get()));
    const RecordSet input = arriving_.TakeComplete();
    ASSIGN_OR_RETURN(const auto scores, ScoreRecords(input, models, genome->item.get(),
                                                     OptionalIf(request.has_window(), request.window()), call_));
    DescribeRecords(input, response);
    for (int m = 0; m < request.models_size(); ++m)
      CopyScores(input, *models[m], scores[m], *response.mutable_results(m));
    return response.ByteSizeLong() > kLargestAnswer ? BadInput("the answer would pass 4 MiB; send smaller batches")
                                                    : Ok();
  }

  [[nodiscard]] Status Finish() const { return arriving_.CheckComplete(); }

 private:
  template <typename T, typename Get>
  static StatusOr<const Versioned<T>*> Pin(std::map<std::string, Versioned<T>>& pinned, const std::string& name,
                                           const Get& get) {
    if (const auto found = pinned.find(name); found != pinned.end()) return &found->second;
    ASSIGN_OR_RETURN(Versioned<T> fresh, get());
    return &(pinned[name] = std::move(fresh));
  }

  static void DescribeRecords(const RecordSet& input, v1::ScoreResponse& response) {
    for (const InputRecord& record : input.records) {
      if (!record.fault.ok()) {
        v1::RecordError& error = *response.add_errors();
        error.set_index(static_cast<std::uint32_t>(response.names_size()));
        error.set_code(record.fault.raw_code());
        error.set_message(ValidUtf8(MessageOf(input.Locate(record, record.fault))));
      }
      response.add_names(record.name);
    }
  }

  static void CopyScores(const RecordSet& input, const TrainedModel& model, const RecordScores& scores,
                         v1::ModelScores& out) {
    out.mutable_scores()->Add(scores.scores.begin(), scores.scores.end());
    for (std::size_t i = 0; i < scores.scores.size(); ++i) {
      out.add_percentiles(input.records[i].variant ? kNoScore : model.held_out_negatives.Percentile(scores.scores[i]));
    }
    for (const AlleleScores& alleles : scores.alleles) {
      out.add_ref_scores(alleles.reference);
      out.add_alt_scores(alleles.alternative);
    }
  }

  const Backend& backend_;
  Call& call_;
  std::map<std::string, Versioned<TrainedModel>> models_;
  std::map<std::string, Versioned<Genome>> genomes_;
  RecordSet arriving_;
};

class ScoringService final : public v1::ScoringService::Service {
 public:
  explicit ScoringService(const Backend& backend) : backend_(backend) {}

  grpc::Status Score(grpc::ServerContext* context, const v1::ScoreRequest* request,
                     v1::ScoreResponse* response) override {
    return backend_.gate.Serve(*context, "Score", Access::kRead, [&](Call& call) -> Status {
      BatchScorer scorer(backend_, call);
      RETURN_IF_ERROR(scorer.Score(*request, *response));
      return scorer.Finish();
    });
  }

  grpc::Status StreamScores(
      grpc::ServerContext* context,
      grpc::ServerReaderWriter<v1::StreamScoresResponse, v1::StreamScoresRequest>* stream) override {
    return backend_.gate.Serve(*context, "StreamScores", Access::kRead, [&](Call& call) -> Status {
      BatchScorer scorer(backend_, call);
      v1::StreamScoresResponse response;
      RETURN_IF_ERROR(
          call.ReceiveEach<v1::StreamScoresRequest>(*stream, [&](const v1::StreamScoresRequest& request) -> Status {
            response.mutable_batch()->Clear();
            RETURN_IF_ERROR(scorer.Score(request.batch(), *response.mutable_batch()));
            return Call::Send(*stream, response);
          }));
      return scorer.Finish();
    });
  }

  grpc::Status StreamTrack(grpc::ServerContext* context,
                           grpc::ServerReaderWriter<v1::StreamTrackResponse, v1::StreamTrackRequest>* stream) override {
    return backend_.gate.Serve(*context, "StreamTrack", Access::kRead, [&](Call& call) -> Status {
      ASSIGN_OR_RETURN(const ReceivedScan received,
                       ReceiveScan<v1::StreamTrackRequest>(backend_, call, *stream, [](auto&&...) { return Ok(); }));
      const WindowTrack track = received.scan.Track();
      v1::StreamTrackResponse blank;
      blank.set_step(static_cast<std::int32_t>(track.grid().step));
      blank.set_model_version(received.model.version);
      const auto send = [&](const TrackPiece& piece) {
        v1::StreamTrackResponse response = blank;
        response.set_contig(track.contigs()[piece.contig].name);
        response.set_start(track.grid().BasesOf({piece.first_cell, piece.first_cell}).start);
        response.mutable_values()->Add(piece.values.begin(), piece.values.end());
        return Call::Send(*stream, response);
      };
      RETURN_IF_ERROR(received.scan.Stream(track, call, send).status());
      return call.SendWarnings<v1::StreamTrackResponse>(*stream);
    });
  }

  grpc::Status Evaluate(grpc::ServerContext* context, grpc::ServerReader<v1::EvaluateRequest>* stream,
                        v1::EvaluateResponse* response) override {
    return backend_.gate.Serve(*context, "Evaluate", Access::kRead, [&](Call& call) -> Status {
      std::optional<Evaluation> evaluation;
      RETURN_IF_ERROR(call.Receive<v1::EvaluateRequest>(
          *stream,
          [&](const v1::EvaluateRequest& first) -> Status {
            ASSIGN_OR_RETURN(const auto model, backend_.catalog.GetModel(first.model()));
            ASSIGN_OR_RETURN(const auto genome, backend_.OptionalGenome(first.genome(), call));
            response->set_model_version(model.version);
            evaluation.emplace(model.item, genome.item, first.skip_invalid());
            return Ok();
          },
          [&](const v1::EvaluateRequest& request) -> Status {
            RETURN_IF_ERROR(evaluation->Add(Label::kPositive, request.positives(), call));
            return evaluation->Add(Label::kNegative, request.negatives(), call);
          }));
      ASSIGN_OR_RETURN(*response->mutable_metrics(), evaluation.value().Finish(call));
      call.CopyWarningsTo(*response);
      return Ok();
    });
  }

  grpc::Status ListWords(grpc::ServerContext* context, const v1::ListWordsRequest* request,
                         grpc::ServerWriter<v1::ListWordsResponse>* stream) override {
    return backend_.gate.Serve(*context, "ListWords", Access::kRead, [&](Call& /*call*/) -> Status {
      constexpr int kWordsPerMessage = 16384;
      if (request->top() < 0 || request->bottom() < 0) return BadInput("--top and --bottom cannot be negative");
      ASSIGN_OR_RETURN(const auto model, backend_.catalog.GetModel(request->model()));
      ASSIGN_OR_RETURN(const RankedWords ranked,
                       RankWords(*model.item->model, OptionalIf(request->has_top(), request->top()),
                                 OptionalIf(request->has_bottom(), request->bottom())));
      v1::ListWordsResponse response;
      for (const WeightedWord& word : ranked.words) {
        *response.add_words() = Spell(word.word, ranked.word_length);
        response.add_weights(word.weight);
        if (response.words_size() < kWordsPerMessage && &word != &ranked.words.back()) continue;
        response.set_model_version(model.version);
        RETURN_IF_ERROR(Call::Send(*stream, response));
        response.Clear();
      }
      return Ok();
    });
  }

 private:
  Backend backend_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeScoringService(const Backend& backend) {
  return std::make_unique<ScoringService>(backend);
}

}  // namespace cistream
