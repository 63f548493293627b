#include "store/job.h"

#include <algorithm>

#include "base/text.h"

namespace cistream {

std::string StateName(const v1::Job& job) {
  const std::string& name = v1::JobState_Name(job.state());
  return Lowercase(name.substr(name.rfind('_') + 1));
}

void EndJob(v1::Job& job, const Status& outcome) {
  const v1::JobState unfinished = absl::IsCancelled(outcome) ? v1::JOB_STATE_CANCELLED : v1::JOB_STATE_FAILED;
  job.set_state(outcome.ok() ? v1::JOB_STATE_DONE : unfinished);
  job.set_error(ValidUtf8(MessageOf(outcome)));
  job.set_error_code(outcome.raw_code());
  if (outcome.ok()) job.set_progress(1);
}

v1::Job Job::State() const {
  const std::scoped_lock lock(mutex_);
  return state_;
}

v1::Job Job::AwaitEnd(std::chrono::milliseconds patience) const {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, patience, [&] { return HasEnded(state_); });
  return state_;
}

void Job::SetState(v1::Job state) {
  const std::scoped_lock lock(mutex_);
  state_ = std::move(state);
  changed_.notify_all();
}

void Job::Cancel(const Status& reason) {
  const std::scoped_lock lock(mutex_);
  cancel_reason_.Update(reason);
  cancelled_ = true;
}

Status Job::cancel_reason() const {
  const std::scoped_lock lock(mutex_);
  return cancel_reason_;
}

void Job::Progress(std::string_view stage, double done) {
  const std::scoped_lock lock(mutex_);
  state_.set_stage(stage.data(), stage.size());
  state_.set_progress(std::clamp(done, 0.0, 1.0));
}

void Job::Warn(const std::string& message) {
  const std::scoped_lock lock(mutex_);
  if (std::ranges::find(state_.warnings(), message) == state_.warnings().end()) state_.add_warnings(message);
}

}  // namespace cistream
