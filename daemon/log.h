#pragma once

#include <chrono>
#include <string_view>

namespace cistream {

// The log is one JSON object per line, on standard error.
void StartLog(bool only_failures);

void LogEvent(std::string_view event, std::string_view detail);

// Holds nothing that the caller chose but its address, so no token or sequence can reach the log.
struct RequestRecord {
  std::string_view protocol;
  std::string_view method;
  std::string_view status;
  bool ok = true;
  std::string_view peer;
  std::chrono::duration<double> took{};
  std::string_view error;  // only for faults of the daemon's own
};

void LogRequest(const RequestRecord& request);

}  // namespace cistream
