#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>

namespace cistream {

// Zeroed, page-aligned memory. Blocks of megabytes lie on huge pages, which makes random access about twice as fast.
std::shared_ptr<void> AllocatePages(std::size_t bytes);

// Makes malloc keep a few megabytes that are freed. Batches are about that size, and faulting them in anew for each one
// costs a tenth of the time. Call it before there are threads.
void KeepFreedMemory();

// A zeroed array of fixed size for tables that are read at random.
template <typename T>
class LargeArray {
  static_assert(std::is_trivial_v<T>);

 public:
  LargeArray() = default;
  explicit LargeArray(std::size_t size) : pages_(AllocatePages(size * sizeof(T))), size_(size) {}
  LargeArray(LargeArray&&) noexcept = default;
  LargeArray& operator=(LargeArray&&) noexcept = default;

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] T* data() { return static_cast<T*>(pages_.get()); }
  [[nodiscard]] const T* data() const { return static_cast<const T*>(pages_.get()); }
  T& operator[](std::size_t i) { return data()[i]; }
  const T& operator[](std::size_t i) const { return data()[i]; }

 private:
  std::shared_ptr<void> pages_;
  std::size_t size_ = 0;
};

}  // namespace cistream
