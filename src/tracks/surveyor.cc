#include "tracks/surveyor.h"

#include "base/parallel.h"

namespace cistream {

void Surveyor::Start(const std::shared_ptr<Survey>& survey) {
  survey->Want();
  const std::scoped_lock lock(mutex_);
  surveys_.push_back(survey);
  changed_.notify_one();
}

std::int64_t Surveyor::count() const {
  const std::scoped_lock lock(mutex_);
  return std::ssize(surveys_);
}

std::shared_ptr<Survey> Surveyor::MostWanted() {
  std::erase_if(surveys_, [](const auto& survey) { return survey.expired(); });
  std::shared_ptr<Survey> best;
  for (const auto& candidate : surveys_) {
    const std::shared_ptr<Survey> survey = candidate.lock();
    if (survey != nullptr && (best == nullptr || survey->last_wanted() > best->last_wanted())) best = survey;
  }
  return best;
}

void Surveyor::Work(const std::stop_token& stop) {
  stop_ = stop;
  LowerThreadPriority();
  while (!stop.stop_requested()) {
    std::shared_ptr<Survey> survey;
    if (std::unique_lock lock(mutex_); !changed_.wait(lock, stop, [&] { return (survey = MostWanted()) != nullptr; }))
      return;
    if (survey->Advance(*this)) continue;
    const std::scoped_lock lock(mutex_);
    std::erase_if(surveys_, [&](const auto& candidate) { return candidate.lock() == survey; });
  }
}

}  // namespace cistream
