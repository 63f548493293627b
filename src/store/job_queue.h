#pragma once

#include <condition_variable>
#include <cstdint>
#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "store/job.h"
#include "store/job_log.h"

namespace cistream {

struct JobLimits {
  int running = 2;
  int waiting = 64;
  std::int64_t memory = 0;    // bytes, for all jobs together
  bool low_priority = false;  // run jobs so that they yield to other threads
};

struct JobOrder {
  std::string kind;
  std::string name;
  // Set by JobQueue::MakeRoom, in bytes.
  std::shared_ptr<std::int64_t> input_memory;  // counts against the queue's limit for as long as this is held
  std::int64_t peak_memory = 0;
  int threads = 0;  // 0 for all
  // Sets the result and version of the message.
  std::function<Status(Task&, v1::Job&)> work;
};

// Runs jobs in the order of their arrival, as far as threads and memory allow. Thread-safe.
class JobQueue {
 public:
  // Without a log, jobs are forgotten as they end.
  JobQueue(JobLimits limits, std::optional<JobLog> log);
  ~JobQueue() { Stop(); }

  // Books the memory that a job's input takes until it runs, and that it will take at most. Call it as input arrives:
  // it fails with RESOURCE_EXHAUSTED as soon as the job could not be taken.
  Status MakeRoom(JobOrder& order, std::int64_t input_memory, std::int64_t peak_memory);

  // The job is in the log when this returns.
  StatusOr<std::shared_ptr<Job>> Submit(JobOrder order);

  // These reach the jobs of all daemons that share the log.
  [[nodiscard]] StatusOr<v1::Job> Find(const std::string& id) const;
  [[nodiscard]] StatusOr<std::vector<v1::Job>> List() const;
  Status Cancel(const std::string& id);

  // This queue's jobs that are in the given state.
  [[nodiscard]] std::int64_t Count(v1::JobState state) const;

  // Ends all jobs as failed, and waits for them.
  void Stop();

 private:
  struct Entry {
    std::shared_ptr<Job> job;
    JobOrder order;
    bool claimed = false;  // by a thread that will run or end it
    std::mutex logging;
    std::string logged;  // the state that the log has
  };
  using EntryPointer = std::shared_ptr<Entry>;

  [[nodiscard]] Status CheckRoom(std::int64_t peak_memory);
  [[nodiscard]] EntryPointer NextToRun() const;
  [[nodiscard]] std::vector<EntryPointer> Entries() const;
  void Work();
  void Run(const EntryPointer& entry);
  void End(const EntryPointer& entry, v1::Job state, const Status& outcome);
  void CancelEntry(const EntryPointer& entry, const Status& reason);
  void KeepLog();
  bool LogState(Entry& entry, const v1::Job& state);

  const JobLimits limits_;
  const std::optional<JobLog> log_;
  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::list<EntryPointer> entries_;  // until they have ended and the log says so
  std::vector<std::weak_ptr<std::int64_t>> inputs_;
  bool stopping_ = false;
  std::vector<std::jthread> threads_;
};

}  // namespace cistream
