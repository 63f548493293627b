#pragma once

#include <atomic>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "tracks/survey.h"

namespace cistream {

// Runs surveys in the background at idle priority, the most recently wanted first. It drops one that nobody else holds.
class Surveyor : private Task {
 public:
  Surveyor() : thread_([this](const std::stop_token& stop) { Work(stop); }) {}

  void Start(const std::shared_ptr<Survey>& survey);

  // Those that have not ended.
  [[nodiscard]] std::int64_t count() const;

 private:
  [[nodiscard]] bool Cancelled() const override { return stop_.stop_requested(); }
  void Work(const std::stop_token& stop);
  [[nodiscard]] std::shared_ptr<Survey> MostWanted();

  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  std::vector<std::weak_ptr<Survey>> surveys_;
  std::stop_token stop_;
  std::jthread thread_;
};

}  // namespace cistream
