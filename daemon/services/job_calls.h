#pragma once

// What the calls that run jobs share.

#include <chrono>
#include <memory>

#include "absl/cleanup/cleanup.h"
#include "analysis/examples.h"
#include "services/backend.h"

namespace cistream {

inline constexpr auto kReportInterval = std::chrono::milliseconds(100);

// A job may outlive its call, so the two share what they both use.
template <typename T>
StatusOr<std::shared_ptr<T>> Share(StatusOr<T> made) {
  if (!made.ok()) return made.status();
  return std::make_shared<T>(*std::move(made));
}

inline StatusOr<std::shared_ptr<Examples>> StartExamples(const Backend& backend, const v1::ExampleSettings& settings,
                                                         const Call& call) {
  ASSIGN_OR_RETURN(const auto genome, backend.OptionalGenome(settings.genome(), call));
  return Share(Examples::Create(settings, genome.item));
}

// Takes the positives, negatives and excluded regions of a request.
template <typename Request>
Status AddExamples(const Request& request, Examples& examples) {
  if (request.has_negatives()) RETURN_IF_ERROR(examples.AddNegatives(request.negatives()));
  RETURN_IF_ERROR(examples.AddPositives(request.positives()));
  return examples.AddExcluded(request.exclude());
}

// Sends each new state that `next` gives, until the job ends. `next` may wait for one interval.
template <typename Response, typename Stream>
StatusOr<v1::Job> Follow(Call& call, Stream& stream, const std::function<StatusOr<v1::Job>()>& next) {
  for (std::string sent;;) {
    Response response;
    ASSIGN_OR_RETURN(*response.mutable_job(), next());
    if (std::string state = response.SerializeAsString(); state != sent) {
      RETURN_IF_ERROR(Call::Send(stream, response));
      sent = std::move(state);
    }
    if (HasEnded(response.job())) return response.job();
    RETURN_IF_ERROR(call.Check());
  }
}

// Submits a job that ends with the call, and follows it to its outcome.
template <typename Response, typename Stream>
Status RunAttached(JobQueue& jobs, JobOrder order, Call& call, Stream& stream) {
  order.threads = call.threads();
  ASSIGN_OR_RETURN(const std::shared_ptr<Job> job, jobs.Submit(std::move(order)));
  const absl::Cleanup end_with_call = [&] {
    if (!HasEnded(job->State())) jobs.Cancel(job->id()).IgnoreError();
  };
  auto patience = std::chrono::milliseconds(0);
  ASSIGN_OR_RETURN(const v1::Job ended, Follow<Response>(call, stream, [&] {
                     return job->AwaitEnd(std::exchange(patience, kReportInterval));
                   }));
  return OutcomeOf(ended);
}

}  // namespace cistream
