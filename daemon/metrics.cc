#include "metrics.h"

#include <fmt/core.h>

namespace cistream {

void RequestMetrics::Record(const RequestRecord& request) {
  LogRequest(request);
  const std::scoped_lock lock(mutex_);
  Method& method = methods_[std::string(request.method)];
  ++method.by_status[std::string(request.status)];
  ++method.count;
  method.seconds += request.took.count();
  for (std::size_t i = 0; i < kBucketSeconds.size(); ++i)
    method.within[i] += request.took.count() <= kBucketSeconds[i] ? 1 : 0;
}

std::string RequestMetrics::Render(std::span<const Reading> readings) const {
  std::string text;
  const auto describe = [&](std::string_view name, std::string_view type, std::string_view help) {
    text += fmt::format("# HELP {0} {1}\n# TYPE {0} {2}\n", name, help, type);
  };
  for (const Reading& reading : readings) {
    describe(reading.name, reading.name.ends_with("_total") ? "counter" : "gauge", reading.help);
    text += fmt::format("{} {}\n", reading.name, reading.value);
  }
  const std::scoped_lock lock(mutex_);
  describe("cistream_requests_total", "counter", "Requests that have ended.");
  for (const auto& [name, method] : methods_) {
    for (const auto& [status, count] : method.by_status) {
      text += fmt::format("cistream_requests_total{{method=\"{}\",status=\"{}\"}} {}\n", name, status, count);
    }
  }
  describe("cistream_request_seconds", "histogram", "How long requests took.");
  for (const auto& [name, method] : methods_) {
    for (std::size_t i = 0; i < kBucketSeconds.size(); ++i) {
      text += fmt::format("cistream_request_seconds_bucket{{method=\"{}\",le=\"{}\"}} {}\n", name, kBucketSeconds[i],
                          method.within[i]);
    }
    text += fmt::format(
        "cistream_request_seconds_bucket{{method=\"{0}\",le=\"+Inf\"}} {1}\n"
        "cistream_request_seconds_sum{{method=\"{0}\"}} {2}\n"
        "cistream_request_seconds_count{{method=\"{0}\"}} {1}\n",
        name, method.count, method.seconds);
  }
  return text;
}

}  // namespace cistream
