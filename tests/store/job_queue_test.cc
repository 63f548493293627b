#include "store/job_queue.h"

#include <atomic>

#include "support/checks.h"
#include "support/process.h"

namespace cistream::test {
namespace {

JobOrder EndlessJob(std::int64_t memory = 0) {
  return {.kind = "test", .peak_memory = memory, .work = [](Task& task, v1::Job& /*result*/) {
            task.Progress("waiting", 0.5);
            WaitUntil([&] { return task.Cancelled(); });
            return task.Check();
          }};
}

void AwaitState(const JobQueue& queue, const std::string& id, v1::JobState state) {
  WaitUntil([&] { return Must(queue.Find(id)).state() == state; });
}

JobLog LogIn(const Folder& folder) { return Must(JobLog::Open(Must(DataDirectory::Open(folder.path())))); }

}  // namespace

TEST(Concurrency, JobsWaitForMemoryAndAreRefusedPastTheLimits) {
  const Folder folder;
  JobQueue queue({.running = 2, .waiting = 1, .memory = 100}, LogIn(folder));
  EXPECT_THAT(ErrorOf(queue.Submit(EndlessJob(101)), StatusCode::kResourceExhausted), HasSubstr("memory"));
  const auto first = Must(queue.Submit(EndlessJob(60)));
  AwaitState(queue, first->id(), v1::JOB_STATE_RUNNING);
  const auto second = Must(queue.Submit(EndlessJob(60)));
  EXPECT_THAT(ErrorOf(queue.Submit(EndlessJob()), StatusCode::kResourceExhausted), HasSubstr("queue is full"));
  EXPECT_EQ(second->AwaitEnd(std::chrono::milliseconds(50)).state(), v1::JOB_STATE_QUEUED);
  Must(queue.Cancel(first->id()));
  AwaitState(queue, first->id(), v1::JOB_STATE_CANCELLED);
  AwaitState(queue, second->id(), v1::JOB_STATE_RUNNING);
  queue.Stop();
  EXPECT_THAT(ErrorOf(OutcomeOf(Must(queue.Find(second->id()))), StatusCode::kUnavailable), HasSubstr("was stopped"));
}

TEST(JobQueue, CountsInputThatIsStillArriving) {
  JobQueue queue({.memory = 100}, std::nullopt);
  JobOrder first;
  JobOrder second;
  Must(queue.MakeRoom(first, 30, 60));
  Must(queue.MakeRoom(first, 60, 60));
  EXPECT_THAT(ErrorOf(queue.MakeRoom(second, 41, 60), StatusCode::kResourceExhausted), HasSubstr("queue is full"));
  first = {};
  Must(queue.MakeRoom(second, 100, 100));
}

TEST(Concurrency, QueuesOnOneDirectorySeeAndCancelEachOthersJobs) {
  const Folder folder;
  JobQueue owner({}, LogIn(folder));
  JobQueue other({}, LogIn(folder));
  const std::string id = Must(owner.Submit(EndlessJob()))->id();
  WaitUntil([&] { return Must(other.Find(id)).progress() == 0.5; });
  Must(other.Cancel(id));
  AwaitState(other, id, v1::JOB_STATE_CANCELLED);
}

TEST(Concurrency, EveryJobEndsOnceWhileOthersAreCancelled) {
  const Folder folder;
  JobQueue queue({.running = 3, .waiting = 1000}, LogIn(folder));
  std::atomic<int> runs = 0;
  std::vector<std::jthread> clients(4);
  for (std::jthread& client : clients) {
    client = std::jthread([&] {
      for (int i = 0; i < 25; ++i) {
        const auto job =
            Must(queue.Submit({.work = [&](Task& /*task*/, v1::Job& /*result*/) { return ++runs, Ok(); }}));
        if (i % 2 == 0) Must(queue.Cancel(job->id()));
        EXPECT_TRUE(HasEnded(job->AwaitEnd(std::chrono::seconds(60))));
      }
    });
  }
  clients.clear();
  const std::vector<v1::Job> jobs = Must(queue.List());
  EXPECT_EQ(jobs.size(), 100U);
  EXPECT_EQ(std::ranges::count(jobs, v1::JOB_STATE_DONE, &v1::Job::state), runs);
}

TEST(JobLog, AJobWhoseDaemonIsGoneReadsAsFailed) {
  const Folder folder;
  const JobLog observer = LogIn(folder);
  {
    const JobLog crashing = LogIn(folder);
    v1::Job job;
    job.set_id("j");
    job.set_state(v1::JOB_STATE_RUNNING);
    job.set_daemon(crashing.daemon_id());
    Must(crashing.Write(job));
    EXPECT_EQ(Must(observer.Read("j")).state(), v1::JOB_STATE_RUNNING);
  }
  EXPECT_THAT(ErrorOf(OutcomeOf(Must(observer.Read("j"))), StatusCode::kAborted), HasSubstr("daemon died"));
}

}  // namespace cistream::test
