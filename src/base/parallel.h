#pragma once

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

// The sum of part(begin, end) over those pieces, in their order.
template <typename Sum, typename Part>
Sum ParallelSum(std::size_t count, std::size_t grain, Sum start, const Part& part) {
  std::vector<Sum> parts((count + grain - 1) / grain);
  ParallelFor(count, grain, [&](std::size_t begin, std::size_t end) { parts[begin / grain] = part(begin, end); });
  for (const Sum& addend : parts) start += addend;
  return start;
}

// Calls body(i) for each i below `count`, `grain` at a time, and returns the error of the lowest i that failed.
Status ParallelTry(std::size_t count, std::size_t grain, const std::function<Status(std::size_t)>& body);

// Calls make(i) for each i below `count` in parallel, at most `ahead` before consume(i), which is called in order and
// on the calling thread. That may block without tying up a worker.
Status RunInOrder(std::size_t count, std::size_t ahead, const std::function<Status(std::size_t)>& make,
                  const std::function<Status(std::size_t)>& consume);

// The same, passing items along. Only a few per thread exist at once.
template <typename Item>
Status MapInOrder(std::size_t count, const std::function<StatusOr<Item>(std::size_t)>& make,
                  const std::function<Status(Item&)>& consume) {
  std::vector<Item> items(4 * static_cast<std::size_t>(Concurrency()));
  return RunInOrder(
      count, items.size(),
      [&](std::size_t i) -> Status {
        ASSIGN_OR_RETURN(items[i % items.size()], make(i));
        return Ok();
      },
      [&](std::size_t i) { return consume(items[i % items.size()]); });
}

}  // namespace cistream
