#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <mutex>

#include "base/task.h"
#include "cistream/v1/job.pb.h"

namespace cistream {

inline bool HasEnded(const v1::Job& job) {
  return job.state() != v1::JOB_STATE_QUEUED && job.state() != v1::JOB_STATE_RUNNING;
}

// OK for a job that is done or has not ended.
inline Status OutcomeOf(const v1::Job& job) { return {static_cast<StatusCode>(job.error_code()), job.error()}; }

// "queued", "running", "done", "failed" or "cancelled".
std::string StateName(const v1::Job& job);

void EndJob(v1::Job& job, const Status& outcome);

// The live state of one job. Thread-safe.
class Job : public Task {
 public:
  explicit Job(v1::Job state) : id_(state.id()), state_(std::move(state)) {}

  [[nodiscard]] const std::string& id() const { return id_; }
  [[nodiscard]] v1::Job State() const;

  // The state as soon as the job has ended, or else after `patience`.
  [[nodiscard]] v1::Job AwaitEnd(std::chrono::milliseconds patience) const;

  void SetState(v1::Job state);

  // The first reason given is the one reported.
  void Cancel(const Status& reason);
  [[nodiscard]] Status cancel_reason() const;

  [[nodiscard]] bool Cancelled() const override { return cancelled_; }
  void Progress(std::string_view stage, double done) override;
  void Warn(const std::string& message) override;

 private:
  const std::string id_;
  mutable std::mutex mutex_;
  mutable std::condition_variable changed_;
  v1::Job state_;
  Status cancel_reason_;
  std::atomic<bool> cancelled_ = false;
};

}  // namespace cistream
