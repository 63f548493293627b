#include "store/job_queue.h"

#include <google/protobuf/util/time_util.h>

#include <algorithm>
#include <map>

#include "base/parallel.h"

namespace cistream {
namespace {

constexpr auto kLogInterval = std::chrono::milliseconds(250);

Status CancelledByUser() { return Error(StatusCode::kCancelled, "the job was cancelled"); }
Status DaemonStopping() {
  return Error(StatusCode::kUnavailable, "the daemon was stopped before the job had ended; submit it again");
}

}  // namespace

JobQueue::JobQueue(JobLimits limits, std::optional<JobLog> log) : limits_(limits), log_(std::move(log)) {
  for (int i = 0; i < limits.running; ++i) threads_.emplace_back([this] { Work(); });
  if (log_) threads_.emplace_back([this] { KeepLog(); });
}

Status JobQueue::MakeRoom(JobOrder& order, std::int64_t input_memory, std::int64_t peak_memory) {
  const std::scoped_lock lock(mutex_);
  if (order.input_memory == nullptr) inputs_.push_back(order.input_memory = std::make_shared<std::int64_t>());
  *order.input_memory = input_memory;
  order.peak_memory = peak_memory;
  return CheckRoom(peak_memory);
}

Status JobQueue::CheckRoom(std::int64_t peak_memory) {
  if (stopping_) return Error(StatusCode::kUnavailable, "the daemon is stopping");
  if (peak_memory > limits_.memory) {
    return Error(StatusCode::kResourceExhausted,
                 "the job needs about {} MiB of memory and only {} MiB are allowed; use fewer records or --threads",
                 peak_memory >> 20, limits_.memory >> 20);
  }
  const auto waiting = std::ranges::count(entries_, false, [](const EntryPointer& entry) { return entry->claimed; });
  std::erase_if(inputs_, [](const auto& input) { return input.expired(); });
  std::int64_t held = 0;
  for (const auto& input : inputs_) {
    if (const auto bytes = input.lock()) held += *bytes;
  }
  if (waiting >= limits_.waiting || held > limits_.memory) {
    return Error(StatusCode::kResourceExhausted,
                 "the queue is full, with {} jobs and {} MiB of input waiting; try again later", waiting, held >> 20);
  }
  return Ok();
}

StatusOr<std::shared_ptr<Job>> JobQueue::Submit(JobOrder order) {
  v1::Job state;
  state.set_id(RandomText(12));
  state.set_kind(order.kind);
  state.set_name(order.name);
  state.set_state(v1::JOB_STATE_QUEUED);
  // Jobs are listed by this, and protobuf's own clock has only whole seconds.
  *state.mutable_submitted() = google::protobuf::util::TimeUtil::MicrosecondsToTimestamp(
      std::chrono::system_clock::now().time_since_epoch() / std::chrono::microseconds(1));
  if (log_) state.set_daemon(log_->daemon_id());
  const auto entry = std::make_shared<Entry>();
  entry->job = std::make_shared<Job>(state);
  entry->order = std::move(order);

  const std::scoped_lock lock(mutex_);
  RETURN_IF_ERROR(CheckRoom(entry->order.peak_memory));
  if (log_) RETURN_IF_ERROR(log_->Write(state));
  entries_.push_back(entry);
  changed_.notify_all();
  return entry->job;
}

JobQueue::EntryPointer JobQueue::NextToRun() const {
  std::int64_t in_use = 0;
  for (const EntryPointer& entry : entries_) {
    in_use += entry->order.peak_memory;
    if (!entry->claimed) return in_use <= limits_.memory ? entry : nullptr;
  }
  return nullptr;
}

void JobQueue::Work() {
  if (limits_.low_priority) LowerThreadPriority();
  std::unique_lock lock(mutex_);
  while (true) {
    EntryPointer entry;
    changed_.wait(lock, [&] { return stopping_ || (entry = NextToRun()) != nullptr; });
    if (stopping_) return;
    entry->claimed = true;
    entry->order.input_memory.reset();
    lock.unlock();
    Run(entry);
    lock.lock();
  }
}

void JobQueue::Run(const EntryPointer& entry) {
  Job& job = *entry->job;
  v1::Job state = job.State();
  state.set_state(v1::JOB_STATE_RUNNING);
  job.SetState(state);
  v1::Job result;
  const Status outcome = RunWithThreads(entry->order.threads, [&] { return entry->order.work(job, result); });
  state = job.State();
  if (outcome.ok()) state.MergeFrom(result);
  End(entry, std::move(state), absl::IsCancelled(outcome) ? job.cancel_reason() : outcome);
}

// Watchers learn of the end only after the log has been tried, so that what they were told outlasts a crash.
void JobQueue::End(const EntryPointer& entry, v1::Job state, const Status& outcome) {
  entry->order.work = nullptr;
  EndJob(state, outcome);
  std::unique_lock logging(entry->logging);
  const bool logged = LogState(*entry, state);
  entry->job->SetState(std::move(state));
  logging.unlock();
  const std::scoped_lock lock(mutex_);
  entry->order.input_memory.reset();
  entry->order.peak_memory = 0;
  if (logged) entries_.remove(entry);
  changed_.notify_all();
}

bool JobQueue::LogState(Entry& entry, const v1::Job& state) {
  std::string bytes = state.SerializeAsString();
  if (log_ && bytes != entry.logged && !log_->Write(state).ok()) return false;
  entry.logged = std::move(bytes);
  return true;
}

// Shows progress to other daemons, heeds their requests, and retries what a full disk refused.
void JobQueue::KeepLog() {
  auto next_cleaning = std::chrono::steady_clock::now() + std::chrono::days(1);
  while (true) {
    if (std::unique_lock lock(mutex_); changed_.wait_for(lock, kLogInterval, [&] { return stopping_; })) return;
    for (const EntryPointer& entry : Entries()) {
      if (log_.value().CancelRequested(entry->job->id())) CancelEntry(entry, CancelledByUser());
      const std::scoped_lock logging(entry->logging);
      const v1::Job state = entry->job->State();
      if (!LogState(*entry, state) || !HasEnded(state)) continue;
      const std::scoped_lock lock(mutex_);
      entries_.remove(entry);
    }
    if (std::chrono::steady_clock::now() < next_cleaning) continue;
    log_.value().RemoveOldRecords();
    next_cleaning += std::chrono::days(1);
  }
}

std::vector<JobQueue::EntryPointer> JobQueue::Entries() const {
  const std::scoped_lock lock(mutex_);
  return {entries_.begin(), entries_.end()};
}

void JobQueue::CancelEntry(const EntryPointer& entry, const Status& reason) {
  entry->job->Cancel(reason);
  if (const std::scoped_lock lock(mutex_); std::exchange(entry->claimed, true)) return;
  End(entry, entry->job->State(), reason);
}

StatusOr<v1::Job> JobQueue::Find(const std::string& id) const {
  for (const EntryPointer& entry : Entries()) {
    if (entry->job->id() == id) return entry->job->State();
  }
  return log_ ? log_->Read(id) : Error(StatusCode::kNotFound, "there is no such job");
}

StatusOr<std::vector<v1::Job>> JobQueue::List() const {
  std::vector<v1::Job> jobs;
  if (!log_) return jobs;
  ASSIGN_OR_RETURN(const std::vector<std::string> ids, log_->Ids());
  for (const std::string& id : ids) {
    if (StatusOr<v1::Job> job = Find(id); job.ok()) jobs.push_back(*std::move(job));
  }
  std::ranges::stable_sort(
      jobs, {}, [](const v1::Job& job) { return std::pair(job.submitted().seconds(), job.submitted().nanos()); });
  return jobs;
}

Status JobQueue::Cancel(const std::string& id) {
  for (const EntryPointer& entry : Entries()) {
    if (entry->job->id() != id) continue;
    CancelEntry(entry, CancelledByUser());
    return Ok();
  }
  ASSIGN_OR_RETURN(const v1::Job job, Find(id));
  return HasEnded(job) ? Ok() : log_.value().RequestCancel(id);
}

std::int64_t JobQueue::Count(v1::JobState state) const {
  return std::ranges::count_if(Entries(),
                               [&](const EntryPointer& entry) { return entry->job->State().state() == state; });
}

void JobQueue::Stop() {
  if (const std::scoped_lock lock(mutex_); std::exchange(stopping_, true)) return;
  changed_.notify_all();
  for (const EntryPointer& entry : Entries()) CancelEntry(entry, DaemonStopping());
  threads_.clear();
}

}  // namespace cistream
