#include "base/large_array.h"

#include <malloc.h>
#include <sys/mman.h>

#include <new>

namespace cistream {

void KeepFreedMemory() {
  // NOLINTBEGIN(concurrency-mt-unsafe)
  mallopt(M_MMAP_THRESHOLD, 4 << 20);
  mallopt(M_TRIM_THRESHOLD, 16 << 20);
  // NOLINTEND(concurrency-mt-unsafe)
}

std::shared_ptr<void> AllocatePages(std::size_t bytes) {
  constexpr std::size_t kHugePage = std::size_t{2} << 20;
  const bool huge = bytes >= kHugePage / 2;
  const std::size_t mapped = huge ? bytes + 2 * kHugePage : bytes + 1;
  void* const mapping = mmap(nullptr, mapped, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) throw std::bad_alloc();
  void* start = mapping;
  if (huge) {
    std::size_t room = mapped;
    std::align(kHugePage, bytes, start, room);
    // Rounding to the nearest keeps a few bytes past a border from costing a whole huge page.
    madvise(start, (bytes + kHugePage / 2) / kHugePage * kHugePage, MADV_HUGEPAGE);
  }
  return {start, [mapping, mapped](void* /*start*/) { munmap(mapping, mapped); }};
}

}  // namespace cistream
