#pragma once

#include <cstdint>
#include <list>
#include <map>
#include <mutex>
#include <optional>
#include <utility>

namespace cistream {

// Keeps the most recently used values, up to a total cost. Thread-safe.
template <typename Key, typename Value>
class LruCache {
 public:
  explicit LruCache(std::int64_t budget) : budget_(budget) {}

  std::optional<Value> Find(const Key& key) {
    const std::scoped_lock lock(mutex_);
    const auto found = places_.find(key);
    if (found == places_.end()) return std::nullopt;
    entries_.splice(entries_.end(), entries_, found->second);
    return found->second->value;
  }

  // Keeps what is there already, if another thread was first. Returns whichever is kept.
  Value Add(const Key& key, Value value, std::int64_t cost) {
    const std::scoped_lock lock(mutex_);
    if (const auto found = places_.find(key); found != places_.end()) return found->second->value;
    places_[key] = entries_.insert(entries_.end(), {key, value, cost});
    for (used_ += cost; used_ > budget_ && entries_.size() > 1; entries_.pop_front()) {
      used_ -= entries_.front().cost;
      places_.erase(entries_.front().key);
    }
    return value;
  }

  [[nodiscard]] std::int64_t used() const {
    const std::scoped_lock lock(mutex_);
    return used_;
  }

 private:
  struct Entry {
    Key key;
    Value value;
    std::int64_t cost;
  };

  std::int64_t budget_;
  mutable std::mutex mutex_;
  std::list<Entry> entries_;  // the least recently used first
  std::map<Key, typename std::list<Entry>::iterator> places_;
  std::int64_t used_ = 0;
};

}  // namespace cistream
