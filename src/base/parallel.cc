#include "base/parallel.h"

#include <pthread.h>
#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include <atomic>
#include <chrono>
#include <cmath>
#include <optional>
#include <thread>

#include "base/cgroup.h"

namespace cistream {

int AvailableCores() {
  const int in_mask = tbb::info::default_concurrency();
  const std::optional<double> quota = CgroupCores();
  return quota ? std::clamp(static_cast<int>(std::ceil(*quota)), 1, in_mask) : in_mask;
}

void LimitProcessThreads(int threads) {
  static std::optional<tbb::global_control> limit;
  limit.emplace(tbb::global_control::max_allowed_parallelism, static_cast<std::size_t>(threads));
}

int Concurrency() {
  const std::size_t cap = tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism);
  return std::min(tbb::this_task_arena::max_concurrency(), static_cast<int>(cap));
}

Status RunWithThreads(int threads, const std::function<Status()>& work) try {
  return threads <= 0 || threads >= Concurrency() ? work() : tbb::task_arena(threads).execute(work);
} catch (const std::bad_alloc&) {
  return Error(StatusCode::kResourceExhausted, "out of memory");
} catch (const std::exception& error) {
  return Error(StatusCode::kInternal, "{}", error.what());
}

void LowerThreadPriority() {
  const sched_param none{};
  pthread_setschedparam(pthread_self(), SCHED_IDLE, &none);
}

void LowerWorkerPriority() {
  // Workers inherit the priority of the thread that makes them, which is whichever first has work for them.
  std::jthread([] {
    LowerThreadPriority();
    const int threads = Concurrency();
    std::atomic<int> arrived = 0;
    const auto give_up = std::chrono::steady_clock::now() + std::chrono::seconds(1);
    ParallelFor(static_cast<std::size_t>(threads), 1, [&](std::size_t /*begin*/, std::size_t /*end*/) {
      for (++arrived; arrived < threads && std::chrono::steady_clock::now() < give_up;) std::this_thread::yield();
    });
  }).join();
}

void ParallelFor(std::size_t count, std::size_t grain, const std::function<void(std::size_t, std::size_t)>& body) {
  const std::size_t pieces = (count + grain - 1) / grain;
  const auto run = [&](std::size_t piece) { body(piece * grain, std::min(count, (piece + 1) * grain)); };
  if (pieces <= 1 || Concurrency() == 1) {
    for (std::size_t piece = 0; piece < pieces; ++piece) run(piece);
    return;
  }
  // Isolation keeps a waiting thread from taking up an outer task, which could delay this loop for seconds.
  tbb::this_task_arena::isolate([&] { tbb::parallel_for(std::size_t{0}, pieces, run); });
}

Status ParallelTry(std::size_t count, std::size_t grain, const std::function<Status(std::size_t)>& body) {
  std::vector<Status> results((count + grain - 1) / grain);
  ParallelFor(count, grain, [&](std::size_t begin, std::size_t end) {
    Status result;
    for (std::size_t i = begin; i < end && result.ok(); ++i) result = body(i);
    results[begin / grain] = result;
  });
  for (const Status& result : results) RETURN_IF_ERROR(result);
  return Ok();
}

void Overlap(const std::function<void()>& background, const std::function<void()>& foreground) {
  tbb::task_group group;
  group.run(background);
  group.run_and_wait(foreground);
}

}  // namespace cistream
