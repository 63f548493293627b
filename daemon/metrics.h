#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <mutex>
#include <span>
#include <string>
#include <string_view>

#include "log.h"

namespace cistream {

// A gauge, or a counter if its name ends in _total.
struct Reading {
  std::string_view name;
  std::string_view help;
  std::int64_t value;
};

// Counts and times requests, for Prometheus. Thread-safe.
class RequestMetrics {
 public:
  // Also writes the request to the log.
  void Record(const RequestRecord& request);

  // In Prometheus's text format.
  [[nodiscard]] std::string Render(std::span<const Reading> readings) const;

 private:
  static constexpr std::array kBucketSeconds = {0.0005, 0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10.0, 60.0};

  struct Method {
    std::map<std::string, std::uint64_t, std::less<>> by_status;
    std::array<std::uint64_t, kBucketSeconds.size()> within{};
    std::uint64_t count = 0;
    double seconds = 0;
  };

  mutable std::mutex mutex_;
  std::map<std::string, Method, std::less<>> methods_;
};

}  // namespace cistream
