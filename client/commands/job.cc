#include "store/job.h"
#include "base/text.h"
#include "commands/commands.h"
#include "job_call.h"

namespace cistream {
namespace {

using JobStub = v1::JobService::Stub;

struct ListJobsCommand {
  static void Declare(Arguments& /*arguments*/) {}

  static Status Run(Session& session) {
    ASSIGN_OR_RETURN(Table table,
                     Table::Open("", session.Style(TableStyle::kWithHeader),
                                 {"id", "kind", "name", "state", "stage", "progress", "submitted", "error"}));
    RETURN_IF_ERROR(
        session.Download(&JobStub::ListJobs, v1::ListJobsRequest(), [&](const v1::ListJobsResponse& response) {
          const v1::Job& job = response.job();
          table.AddRow(job.id(), job.kind(), job.name(), StateName(job), job.stage(),
                       static_cast<float>(job.progress()), FormatTime(job.submitted().seconds()), job.error());
          return Ok();
        }));
    return table.Commit();
  }
};

struct WatchJobCommand {
  std::string id;

  void Declare(Arguments& arguments) { arguments.Text("ID", id, "As `job list` shows it"); }

  Status Run(Session& session) const {
    v1::WatchJobRequest request;
    request.set_id(ValidUtf8(id));
    JobFollower follower(session);
    RETURN_IF_ERROR(session.Download(&JobStub::WatchJob, request, [&](const v1::WatchJobResponse& response) {
      follower.Show(response.job());
      return Ok();
    }));
    RETURN_IF_ERROR(OutcomeOf(follower.job()));
    return follower.Finish(false);
  }
};

struct CancelJobCommand {
  std::string id;

  void Declare(Arguments& arguments) { arguments.Text("ID", id, "As `job list` shows it"); }

  Status Run(Session& session) const {
    v1::CancelJobRequest request;
    request.set_id(ValidUtf8(id));
    ASSIGN_OR_RETURN(const v1::CancelJobResponse response, session.Call(&JobStub::CancelJob, request));
    ASSIGN_OR_RETURN(Table table, Table::Open("", session.Style(TableStyle::kWithHeader), {"id", "state"}));
    table.AddRow(response.job().id(), StateName(response.job()));
    return table.Commit();
  }
};

}  // namespace

void AddJobCommands(Arguments& program) {
  Arguments group = program.Group("job", "Follow or cancel a daemon's jobs");
  group.Add<ListJobsCommand>(
      "list", "List the jobs of the last 30 days",
      "Prints id, kind, name, state (queued, running, done, failed or cancelled), stage, progress (0 to 1),\n"
      "submitted (UTC) and error.\n\nExample:\n  cistream --server localhost:7470 job list");
  group.Add<WatchJobCommand>(
      "watch", "Follow a job to its end",
      "Prints what its command would have, and fails if the job does. Interrupting this leaves the job running.\n\n"
      "Example:\n  cistream --server localhost:7470 job watch 3f2a9c01d4e7");
  group.Add<CancelJobCommand>(
      "cancel", "Stop a job",
      "Prints its id and state.\n\nExample:\n  cistream --server localhost:7470 job cancel 3f2a9c01d4e7");
}

}  // namespace cistream
