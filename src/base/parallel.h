#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "base/status.h"

namespace cistream {

// The cores that the process's affinity mask and cgroup quota allow.
int AvailableCores();

// Caps the threads of all parallel work in the process, for the rest of its life.
void LimitProcessThreads(int threads);

// Runs `work` so that its parallel loops use at most `threads` threads; 0 means the process's cap. An exception, such
// as running out of memory, comes back as an error.
Status RunWithThreads(int threads, const std::function<Status()>& work);

// Makes this thread yield to all threads that have not done the same. There is no way back.
void LowerThreadPriority();

// Does so for the pool of threads that help with parallel loops.
void LowerWorkerPriority();

// The threads that a parallel loop would use here.
int Concurrency();

// Calls body(begin, end) on pieces of [0, count). Piece borders are multiples of `grain` whatever the number of
// threads, so that sums taken piece by piece are reproducible.
void ParallelFor(std::size_t count, std::size_t grain, const std::function<void(std::size_t, std::size_t)>& body);

// Calls body(i) for each i below `count`, `grain` at a time, and returns the error of the lowest i that failed.
Status ParallelTry(std::size_t count, std::size_t grain, const std::function<Status(std::size_t)>& body);

// Runs `background` on any thread and `foreground` on this one, and waits for both.
void Overlap(const std::function<void()>& background, const std::function<void()>& foreground);

// Makes items 0 to count - 1 in parallel and consumes them in order on the calling thread, which may block without
// tying up a worker. Only a few items per thread exist at once.
template <typename Item>
Status MapInOrder(std::size_t count, const std::function<StatusOr<Item>(std::size_t)>& make,
                  const std::function<Status(Item&)>& consume) {
  const std::size_t batch = Concurrency() == 1 ? 1 : 8 * static_cast<std::size_t>(Concurrency());
  std::vector<Item> ready;
  std::vector<Item> next;
  for (std::size_t first = 0; first < count || !ready.empty(); first += batch) {
    next.assign(first < count ? std::min(batch, count - first) : 0, Item());
    Status made;
    Status consumed;
    Overlap(
        [&] {
          made = ParallelTry(next.size(), 1, [&](std::size_t i) -> Status {
            ASSIGN_OR_RETURN(next[i], make(first + i));
            return Ok();
          });
        },
        [&] {
          for (std::size_t i = 0; i < ready.size() && consumed.ok(); ++i) consumed = consume(ready[i]);
        });
    RETURN_IF_ERROR(consumed);
    RETURN_IF_ERROR(made);
    ready.swap(next);
  }
  return Ok();
}

}  // namespace cistream
