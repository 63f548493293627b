#include <optional>

#include "analysis/motif_messages.h"
#include "analysis/motif_scan.h"
#include "analysis/set_comparison.h"
#include "base/parallel.h"
#include "cistream/v1/motif.grpc.pb.h"
#include "motifs/comparison.h"
#include "services/job_calls.h"
#include "services/motif_sets.h"
#include "services/services.h"
#include "store/intake.h"

namespace cistream {
namespace {

template <typename Response, typename Request>
using BothWays = grpc::ServerReaderWriter<Response, Request>;

// Serves a call that applies motifs to each batch of records as it arrives. prepare(first request, motifs, genome) is
// called before the first batch, and answer(first request, records, genome) for each.
template <typename Response, typename Request, typename Prepare, typename Answer>
Status AnswerBatches(const Backend& backend, Call& call, BothWays<Response, Request>& stream, const Prepare& prepare,
                     const Answer& answer) {
  Request settings;
  Versioned<Genome> genome;
  MotifCollector collector;
  bool prepared = false;
  RecordSet arriving;
  std::size_t skipped = 0;
  const auto send_labels = [&]() -> Status {
    ASSIGN_OR_RETURN(const std::span<const Motif> motifs, collector.Finish());
    RETURN_IF_ERROR(prepare(settings, motifs, genome.item.get()));
    Response labels;
    for (const Motif& motif : motifs) {
      v1::MotifLabel& label = *labels.add_motifs();
      label.set_id(motif.id);
      label.set_width(motif.width());
    }
    return Call::Send(stream, labels);
  };
  RETURN_IF_ERROR(call.Receive<Request>(
      stream,
      [&](const Request& first) -> Status {
        settings = first;
        ASSIGN_OR_RETURN(genome, backend.OptionalGenome(first.genome(), call));
        return Ok();
      },
      [&](const Request& request) -> Status {
        RETURN_IF_ERROR(collector.Add(request.motifs(), backend));
        if (!request.has_input()) return Ok();
        if (!std::exchange(prepared, true)) RETURN_IF_ERROR(send_labels());
        RETURN_IF_ERROR(arriving.Add(request.input(), genome.item.get()));
        RecordSet input = arriving.TakeComplete();
        RETURN_IF_ERROR(input.RemoveInvalid(settings.skip_invalid()));
        skipped += input.removed;
        return answer(settings, input, genome.item.get());
      }));
  RETURN_IF_ERROR(arriving.CheckComplete());
  if (skipped > 0) call.Warn(fmt::format("skipped {} invalid records", skipped));
  return call.SendWarnings<Response>(stream);
}

v1::MatchMotifsResponse MatchRows(const Motif& query, std::span<const MotifMatch> matches,
                                  std::span<const Motif> targets) {
  v1::MatchMotifsResponse response;
  for (const MotifMatch& match : matches) {
    v1::MatchRow& row = *response.add_rows();
    row.set_query(query.id);
    row.set_target(targets[match.target].id);
    row.set_target_name(targets[match.target].name);
    row.set_qvalue(match.qvalue);
    row.set_pvalue(match.pvalue);
    row.set_offset(match.offset);
    row.set_strand(match.reverse ? "-" : "+");
    row.set_overlap(match.overlap);
  }
  return response;
}

class MotifService final : public v1::MotifService::Service {
 public:
  explicit MotifService(const Backend& backend) : backend_(backend) {}

  grpc::Status ScanMotifs(grpc::ServerContext* context,
                          BothWays<v1::ScanMotifsResponse, v1::ScanMotifsRequest>* stream) override {
    return backend_.gate.Serve(*context, "ScanMotifs", Access::kRead, [&](Call& call) {
      std::optional<MotifScan> scan;
      const MotifScan::Send send = [&](const v1::ScanMotifsResponse& response) {
        return Call::Send(*stream, response);
      };
      return AnswerBatches(
          backend_, call, *stream,
          [&](const v1::ScanMotifsRequest& settings, std::span<const Motif> motifs, const Genome* genome) -> Status {
            ASSIGN_OR_RETURN(scan, MotifScan::Create(motifs, settings.sites(), genome, call));
            return Ok();
          },
          [&](const v1::ScanMotifsRequest& settings, const RecordSet& input, const Genome* /*genome*/) {
            if (settings.has_summary()) return scan->SendSummaries(input, settings.summary(), send, call);
            return settings.has_clusters() ? scan->SendClusters(input, settings.clusters(), send, call)
                                           : scan->SendSites(input, send, call);
          });
    });
  }

  grpc::Status ComputeAffinities(
      grpc::ServerContext* context,
      BothWays<v1::ComputeAffinitiesResponse, v1::ComputeAffinitiesRequest>* stream) override {
    return backend_.gate.Serve(*context, "ComputeAffinities", Access::kRead, [&](Call& call) {
      std::optional<AffinityModel> model;
      return AnswerBatches(
          backend_, call, *stream,
          [&](const v1::ComputeAffinitiesRequest& settings, std::span<const Motif> motifs,
              const Genome* /*genome*/) -> Status {
            ASSIGN_OR_RETURN(const SiteOptions options, FromMessage(settings.sites()));
            model.emplace(motifs, options.gc);
            return Ok();
          },
          [&](const v1::ComputeAffinitiesRequest& /*settings*/, const RecordSet& input, const Genome* genome) {
            return SendAffinities(
                *model, input, genome, [&](const auto& response) { return Call::Send(*stream, response); }, call);
          });
    });
  }

  grpc::Status TrackMotifs(grpc::ServerContext* context,
                           BothWays<v1::TrackMotifsResponse, v1::TrackMotifsRequest>* stream) override {
    return backend_.gate.Serve(*context, "TrackMotifs", Access::kRead, [&](Call& call) -> Status {
      v1::TrackMotifsRequest settings;
      Versioned<Genome> genome;
      MotifCollector collector;
      RegionCollector regions;
      RETURN_IF_ERROR(call.Receive<v1::TrackMotifsRequest>(
          *stream,
          [&](const v1::TrackMotifsRequest& first) -> Status {
            settings = first;
            if (!first.name().empty()) {
              RETURN_IF_ERROR(backend_.gate.CheckAccess(*context, Access::kWrite));
              RETURN_IF_ERROR(backend_.Store().status());
              RETURN_IF_ERROR(CheckName(first.name()));
            }
            ASSIGN_OR_RETURN(genome, backend_.OptionalGenome(first.genome(), call));
            return genome.item == nullptr ? BadInput("a track needs a genome; give --genome") : Ok();
          },
          [&](const v1::TrackMotifsRequest& request) -> Status {
            RETURN_IF_ERROR(collector.Add(request.motifs(), backend_));
            return regions.Add(request.input(), genome.item.get(), settings.skip_invalid());
          }));
      regions.WarnOfSkipped(call);
      ASSIGN_OR_RETURN(const std::span<const Motif> motifs, collector.Finish());
      ASSIGN_OR_RETURN(const MotifScan scan, MotifScan::Create(motifs, settings.sites(), genome.item.get(), call));
      ASSIGN_OR_RETURN(File file, backend_.NewFile());
      RETURN_IF_ERROR(scan.WriteBigBed(std::move(regions.loci), file, call));
      if (!settings.name().empty()) {
        RETURN_IF_ERROR(
            TakeIn(*backend_.store, {v1::RESOURCE_KIND_TRACK, settings.name(), settings.genome()}, file, call)
                .status());
      }
      if (settings.send()) {
        RETURN_IF_ERROR(ForEachChunk(file, [&](std::string chunk) {
          v1::TrackMotifsResponse response;
          response.set_data(std::move(chunk));
          return Call::Send(*stream, response);
        }));
      }
      return call.SendWarnings<v1::TrackMotifsResponse>(*stream);
    });
  }

  grpc::Status MatchMotifs(grpc::ServerContext* context,
                           BothWays<v1::MatchMotifsResponse, v1::MatchMotifsRequest>* stream) override {
    return backend_.gate.Serve(*context, "MatchMotifs", Access::kRead, [&](Call& call) -> Status {
      MotifCollector query_collector;
      MotifCollector target_collector;
      int top = 5;
      RETURN_IF_ERROR(
          call.ReceiveEach<v1::MatchMotifsRequest>(*stream, [&](const v1::MatchMotifsRequest& request) -> Status {
            if (request.has_top()) top = request.top();
            RETURN_IF_ERROR(query_collector.Add(request.queries(), backend_));
            return target_collector.Add(request.targets(), backend_);
          }));
      if (!InRange(top, 1, 10'000)) return BadInput("--top must be from 1 to 10000");
      ASSIGN_OR_RETURN(const std::span<const Motif> queries, query_collector.Finish());
      ASSIGN_OR_RETURN(const std::span<const Motif> targets, target_collector.Finish());
      const MotifMatcher matcher(targets);
      return MapInOrder<v1::MatchMotifsResponse>(
          queries.size(),
          [&](std::size_t i) {
            return MatchRows(queries[i],
                             std::span<const MotifMatch>(matcher.Match(queries[i]))
                                 .first(std::min<std::size_t>(top, targets.size())),
                             targets);
          },
          [&](const v1::MatchMotifsResponse& response) { return Call::Send(*stream, response); });
    });
  }

  grpc::Status CompareSets(grpc::ServerContext* context,
                           BothWays<v1::CompareSetsResponse, v1::CompareSetsRequest>* stream) override {
    return backend_.gate.Serve(*context, "CompareSets", Access::kRead, [&](Call& call) -> Status {
      struct Work {
        v1::CompareSetsRequest settings;
        MotifCollector collector;
        std::shared_ptr<Examples> examples;
        Versioned<TrainedModel> model;
        std::vector<v1::CompareSetsResponse> results;
      };
      const auto work = std::make_shared<Work>();
      JobOrder order = {.kind = "motifs"};
      RETURN_IF_ERROR(call.Receive<v1::CompareSetsRequest>(
          *stream,
          [&](const v1::CompareSetsRequest& first) -> Status {
            work->settings = first;
            ASSIGN_OR_RETURN(work->examples, StartExamples(backend_, first.examples(), call));
            if (first.discover().model().empty()) return Ok();
            ASSIGN_OR_RETURN(work->model, backend_.catalog.GetModel(first.discover().model()));
            return Ok();
          },
          [&](const v1::CompareSetsRequest& request) -> Status {
            RETURN_IF_ERROR(work->collector.Add(request.motifs(), backend_));
            RETURN_IF_ERROR(AddExamples(request, *work->examples));
            return backend_.jobs.MakeRoom(order, work->examples->Memory(), 3 * work->examples->Memory());
          }));
      ASSIGN_OR_RETURN(const std::span<const Motif> motifs, work->collector.Finish(true));
      RETURN_IF_ERROR(CheckComparison(work->settings, motifs.size()));
      order.work = [work, motifs](Task& task, v1::Job& /*result*/) -> Status {
        ASSIGN_OR_RETURN(work->results,
                         cistream::CompareSets(work->settings, *work->examples, motifs, work->model.item.get(), task));
        return Ok();
      };
      RETURN_IF_ERROR(RunAttached<v1::CompareSetsResponse>(backend_.jobs, std::move(order), call, *stream));
      for (const v1::CompareSetsResponse& response : work->results) RETURN_IF_ERROR(Call::Send(*stream, response));
      return Ok();
    });
  }

 private:
  Backend backend_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeMotifService(const Backend& backend) {
  return std::make_unique<MotifService>(backend);
}

}  // namespace cistream
