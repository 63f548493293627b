#include <chrono>
#include <optional>
#include <thread>

#include "analysis/cutoff.h"
#include "analysis/training.h"
#include "cistream/v1/job.grpc.pb.h"
#include "services/job_calls.h"
#include "services/job_files.h"
#include "services/scan_requests.h"
#include "services/services.h"

namespace cistream {
namespace {

class JobService final : public v1::JobService::Service {
 public:
  explicit JobService(const Backend& backend) : backend_(backend) {}

  grpc::Status Train(grpc::ServerContext* context,
                     grpc::ServerReaderWriter<v1::TrainResponse, v1::TrainRequest>* stream) override {
    return backend_.gate.Serve(*context, "Train", Access::kWrite, [&](Call& call) -> Status {
      std::shared_ptr<Training> training;
      std::shared_ptr<Examples> examples;
      std::shared_ptr<JobFiles> files;
      JobOrder order = {.kind = "train"};
      RETURN_IF_ERROR(call.Receive<v1::TrainRequest>(
          *stream,
          [&](const v1::TrainRequest& first) -> Status {
            ASSIGN_OR_RETURN(training,
                             Share(Training::Create(first.recipe(), OptionalIf(first.has_folds(), first.folds()))));
            ASSIGN_OR_RETURN(files, Share(JobFiles::Create(backend_, first.delivery(),
                                                           {v1::FILE_KIND_MODEL, v1::FILE_KIND_HELD_OUT_SCORES},
                                                           {v1::FILE_KIND_MODEL})));
            if (!training->validates() && files->Find(v1::FILE_KIND_HELD_OUT_SCORES) != nullptr) {
              return BadInput("held-out scores come from cross-validation, which --folds 0 skips");
            }
            ASSIGN_OR_RETURN(examples, StartExamples(backend_, first.examples(), call));
            return Ok();
          },
          [&](const v1::TrainRequest& request) -> Status {
            RETURN_IF_ERROR(AddExamples(request, *examples));
            return backend_.jobs.MakeRoom(order, examples->Memory(), training->Memory(*examples));
          }));
      order.work = [training, examples = std::move(examples), files](Task& task, v1::Job& result) -> Status {
        ASSIGN_OR_RETURN(const TrainedModel trained,
                         training->Run(*examples, files->Find(v1::FILE_KIND_HELD_OUT_SCORES), task));
        *result.mutable_model() = trained.info;
        if (File* const file = files->Find(v1::FILE_KIND_MODEL)) RETURN_IF_ERROR(file->Write(EncodeModelFile(trained)));
        ASSIGN_OR_RETURN(*result.mutable_version(), files->KeepModel(task));
        return Ok();
      };
      return RunAndDeliver<v1::TrainResponse>(std::move(order), *files, call, *stream);
    });
  }

  grpc::Status Scan(grpc::ServerContext* context,
                    grpc::ServerReaderWriter<v1::ScanResponse, v1::ScanRequest>* stream) override {
    return backend_.gate.Serve(*context, "Scan", Access::kRead, [&](Call& call) -> Status {
      std::shared_ptr<JobFiles> files;
      v1::Cutoff cutoff;
      std::string genome;
      std::optional<v1::ScanHub> hub;
      const auto start = [&](const v1::ScanRequest& first, const TrainedModel& model) -> Status {
        if (!first.delivery().name().empty()) RETURN_IF_ERROR(backend_.gate.CheckAccess(*context, Access::kWrite));

        ASSIGN_OR_RETURN(files,
                         Share(JobFiles::Create(backend_, first.delivery(),
                                                {v1::FILE_KIND_BIG_WIG, v1::FILE_KIND_BIG_BED, v1::FILE_KIND_BED},
                                                {v1::FILE_KIND_BIG_WIG, v1::FILE_KIND_BIG_BED}, first.has_hub())));
        hub = OptionalIf(first.has_hub(), first.hub());
        if (hub) RETURN_IF_ERROR(At("the hub's assembly", CheckName(hub->assembly())));
        if (hub) RETURN_IF_ERROR(At("the hub's tracks", CheckName(hub->name())));
        cutoff = first.cutoff();
        genome = first.settings().genome();
        return CheckCutoff(cutoff, model);
      };
      JobOrder order = {.kind = "scan"};
      ASSIGN_OR_RETURN(const auto received,
                       Share(ReceiveScan<v1::ScanRequest>(backend_, call, *stream, start, &order)));
      order.work = [received, files, cutoff, genome](Task& task, v1::Job& result) -> Status {
        const ScanFiles outputs = {files->Find(v1::FILE_KIND_BIG_WIG), files->Find(v1::FILE_KIND_BIG_BED),
                                   files->Find(v1::FILE_KIND_BED)};
        ASSIGN_OR_RETURN(*result.mutable_scan(), received->scan.Write(cutoff, outputs, task));
        result.mutable_scan()->set_model_version(received->model.version);
        ASSIGN_OR_RETURN(*result.mutable_version(), files->KeepTracks(genome, task));
        return Ok();
      };
      RETURN_IF_ERROR(RunAndDeliver<v1::ScanResponse>(std::move(order), *files, call, *stream));
      if (!hub) return Ok();
      ASSIGN_OR_RETURN(const std::vector<StaticTrack> tracks, files->AsTracks(hub->name()));
      return WriteStaticHub(hub->assembly(), received->scan.genome(), tracks,
                            backend_.site != nullptr ? backend_.site->email : kNoHubEmail,
                            SendAsHubFiles<v1::ScanResponse>(*stream), call);
    });
  }

  grpc::Status DrawNegatives(
      grpc::ServerContext* context,
      grpc::ServerReaderWriter<v1::DrawNegativesResponse, v1::DrawNegativesRequest>* stream) override {
    return backend_.gate.Serve(*context, "DrawNegatives", Access::kRead, [&](Call& call) -> Status {
      std::shared_ptr<Examples> examples;
      JobOrder order = {.kind = "negatives"};
      RETURN_IF_ERROR(call.Receive<v1::DrawNegativesRequest>(
          *stream,
          [&](const v1::DrawNegativesRequest& first) -> Status {
            v1::ExampleSettings settings = first.examples();
            if (!settings.peaks().has_width()) settings.mutable_peaks()->set_keep_intervals(true);
            ASSIGN_OR_RETURN(examples, StartExamples(backend_, settings, call));
            return Ok();
          },
          [&](const v1::DrawNegativesRequest& request) -> Status {
            RETURN_IF_ERROR(examples->AddPositives(request.positives()));
            RETURN_IF_ERROR(examples->AddExcluded(request.exclude()));
            return backend_.jobs.MakeRoom(order, examples->Memory(), examples->Memory());
          }));
      const auto loci = std::make_shared<std::vector<Locus>>();
      order.work = [examples, loci](Task& task, v1::Job& /*result*/) -> Status {
        ASSIGN_OR_RETURN(*loci, examples->DrawNegatives(1, task));
        return Ok();
      };
      RETURN_IF_ERROR(RunAttached<v1::DrawNegativesResponse>(backend_.jobs, std::move(order), call, *stream));
      return SendRegions(*loci, examples->genome()->contigs(), *stream);
    });
  }

  grpc::Status ListJobs(grpc::ServerContext* context, const v1::ListJobsRequest* /*request*/,
                        grpc::ServerWriter<v1::ListJobsResponse>* stream) override {
    return backend_.gate.Serve(*context, "ListJobs", Access::kRead, [&](Call& /*call*/) -> Status {
      RETURN_IF_ERROR(backend_.Store().status());
      ASSIGN_OR_RETURN(const std::vector<v1::Job> jobs, backend_.jobs.List());
      v1::ListJobsResponse response;
      for (const v1::Job& job : jobs) {
        *response.mutable_job() = job;
        RETURN_IF_ERROR(Call::Send(*stream, response));
      }
      return Ok();
    });
  }

  grpc::Status WatchJob(grpc::ServerContext* context, const v1::WatchJobRequest* request,
                        grpc::ServerWriter<v1::WatchJobResponse>* stream) override {
    return backend_.gate.Serve(*context, "WatchJob", Access::kRead, [&](Call& call) -> Status {
      RETURN_IF_ERROR(backend_.Store().status());
      bool first = true;
      return Follow<v1::WatchJobResponse>(call, *stream,
                                          [&] {
                                            if (!std::exchange(first, false))
                                              std::this_thread::sleep_for(kReportInterval);
                                            return backend_.jobs.Find(request->id());
                                          })
          .status();
    });
  }

  grpc::Status CancelJob(grpc::ServerContext* context, const v1::CancelJobRequest* request,
                         v1::CancelJobResponse* response) override {
    return backend_.gate.Serve(*context, "CancelJob", Access::kWrite, [&](Call& call) -> Status {
      RETURN_IF_ERROR(backend_.Store().status());
      RETURN_IF_ERROR(backend_.jobs.Cancel(request->id()));
      const auto give_up = std::chrono::steady_clock::now() + std::chrono::seconds(5);
      for (;; std::this_thread::sleep_for(kReportInterval / 10)) {
        ASSIGN_OR_RETURN(*response->mutable_job(), backend_.jobs.Find(request->id()));
        if (HasEnded(response->job()) || std::chrono::steady_clock::now() > give_up) return Ok();
        RETURN_IF_ERROR(call.Check());
      }
    });
  }

 private:
  template <typename Response, typename Stream>
  Status RunAndDeliver(JobOrder order, JobFiles& files, Call& call, Stream& stream) {
    Response response;
    order.name = files.delivery().name();
    if (files.delivery().detach()) {
      order.threads = call.threads();
      ASSIGN_OR_RETURN(const std::shared_ptr<Job> job, backend_.jobs.Submit(std::move(order)));
      *response.mutable_job() = job->State();
      return Call::Send(stream, response);
    }
    RETURN_IF_ERROR(RunAttached<Response>(backend_.jobs, std::move(order), call, stream));
    return files.Send([&](const v1::FileChunk& chunk) {
      *response.mutable_file() = chunk;
      return Call::Send(stream, response);
    });
  }

  template <typename Stream>
  static Status SendRegions(std::span<const Locus> loci, const ContigList& contigs, Stream& stream) {
    constexpr int kRegionsPerMessage = 8192;
    v1::DrawNegativesResponse response;
    for (const Locus& locus : loci) {
      v1::Region& region = *response.add_regions();
      region.set_contig(contigs[locus.contig].name);
      region.set_start(locus.span.start);
      region.set_end(locus.span.end);
      if (response.regions_size() < kRegionsPerMessage && &locus != &loci.back()) continue;
      RETURN_IF_ERROR(Call::Send(stream, response));
      response.Clear();
    }
    return Ok();
  }

  Backend backend_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeJobService(const Backend& backend) { return std::make_unique<JobService>(backend); }

}  // namespace cistream
