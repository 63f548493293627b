#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "store/catalog.h"

namespace cistream {

// Keeps the latest version of each name in memory, and drops the least recently used beyond a budget. What is dropped
// lives on for as long as calls hold it. Thread-safe.
template <typename T>
class VersionCache {
 public:
  struct Loaded {
    Versioned<T> value;
    std::int64_t bytes = 0;
  };

  explicit VersionCache(std::int64_t budget_bytes) : budget_(budget_bytes) {}

  // Loads again whenever `stamp`, which starts with a version, differs from the last. Callers that want one name wait
  // for one `load`, which may give a later version than the stamp stands for.
  StatusOr<Versioned<T>> Get(const std::string& name, const std::string& stamp,
                             const std::function<StatusOr<Loaded>()>& load) {
    std::unique_lock lock(mutex_);
    std::shared_ptr<Slot>& place = slots_[name];
    if (place == nullptr) place = std::make_shared<Slot>();
    const std::shared_ptr<Slot> slot = place;
    slot->last_use = ++uses_;
    if (slot->stamp == stamp) return slot->loaded.value;
    lock.unlock();

    const std::scoped_lock loading(slot->loading);
    if (slot->stamp == stamp) return slot->loaded.value;
    ASSIGN_OR_RETURN(Loaded loaded, load());
    lock.lock();
    // What is later than the stamp must not be taken for it, should the name go back to that version.
    slot->stamp = stamp.starts_with(loaded.value.version) ? stamp : "";
    std::swap(slot->loaded, loaded);
    while (slots_.size() > 1 && HeldBytes() > budget_) {
      slots_.erase(std::ranges::min_element(slots_, {}, [](const auto& entry) { return entry.second->last_use; }));
    }
    return slot->loaded.value;
  }

  void Forget(const std::string& name) {
    const std::scoped_lock lock(mutex_);
    slots_.erase(name);
  }

  [[nodiscard]] std::int64_t bytes() const {
    const std::scoped_lock lock(mutex_);
    return HeldBytes();
  }

 private:
  struct Slot {
    std::mutex loading;
    Loaded loaded;  // these two are written under both `loading` and `mutex_`
    std::string stamp;
    std::uint64_t last_use = 0;
  };

  [[nodiscard]] std::int64_t HeldBytes() const {
    std::int64_t total = 0;
    for (const auto& [name, slot] : slots_) total += slot->loaded.bytes;
    return total;
  }

  std::int64_t budget_;
  mutable std::mutex mutex_;
  std::map<std::string, std::shared_ptr<Slot>> slots_;
  std::uint64_t uses_ = 0;
};

}  // namespace cistream
