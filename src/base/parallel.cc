#include "base/parallel.h"

#include <pthread.h>
#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cmath>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <thread>

#include "absl/cleanup/cleanup.h"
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
  std::atomic<std::size_t> failed = count;  // any index that failed: later ones need not run
  ParallelFor(count, grain, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < std::min(end, failed.load()); ++i) {
      if (Status result = body(i); !result.ok()) {
        results[begin / grain] = std::move(result);
        failed = i;
        return;
      }
    }
  });
  for (const Status& result : results) RETURN_IF_ERROR(result);
  return Ok();
}

Status RunInOrder(std::size_t count, std::size_t ahead, const std::function<Status(std::size_t)>& make,
                  const std::function<Status(std::size_t)>& consume) {
  std::mutex mutex;
  std::condition_variable made;
  std::vector<std::optional<Status>> results(ahead);
  std::size_t next = 0;  // to make
  std::size_t allowed = 0;
  int helpers = 0;
  const auto make_next = [&](std::unique_lock<std::mutex>& lock) {
    const std::size_t i = next++;
    lock.unlock();
    Status result = RunWithThreads(0, [&] { return make(i); });
    lock.lock();
    results[i % ahead] = std::move(result);
    made.notify_one();
  };
  // A helper that has caught up returns to the pool, and is called again when there is room.
  const auto help = [&] {
    std::unique_lock lock(mutex);
    while (next < allowed) make_next(lock);
    --helpers;
  };
  tbb::task_group group;
  const absl::Cleanup wait_for_helpers = [&] {
    if (const std::scoped_lock lock(mutex); helpers > 0) allowed = 0;
    group.wait();
  };
  for (std::size_t i = 0; i < count; ++i) {
    std::unique_lock lock(mutex);
    allowed = std::min(count, i + ahead);
    for (; helpers < Concurrency() - 1 && next < allowed && count > 1; ++helpers) group.run(help);
    std::optional<Status>& result = results[i % ahead];
    while (!result && next < allowed) make_next(lock);
    made.wait(lock, [&] { return result.has_value(); });
    RETURN_IF_ERROR(std::exchange(result, std::nullopt).value());
    lock.unlock();
    RETURN_IF_ERROR(consume(i));
  }
  return Ok();
}

}  // namespace cistream
