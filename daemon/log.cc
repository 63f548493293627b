#include "log.h"

#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include <nlohmann/json.hpp>

namespace cistream {
namespace {

std::string JsonText(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace

void StartLog(bool only_failures) {
  spdlog::set_default_logger(spdlog::stderr_logger_mt("cistreamd"));
  spdlog::set_pattern(R"({"time":"%Y-%m-%dT%H:%M:%S.%eZ","level":"%l",%v})", spdlog::pattern_time_type::utc);
  spdlog::set_level(only_failures ? spdlog::level::warn : spdlog::level::info);
}

void LogEvent(std::string_view event, std::string_view detail) {
  spdlog::info(R"("event":{},"detail":{})", JsonText(event), JsonText(detail));
}

void LogRequest(const RequestRecord& request) {
  spdlog::log(request.ok ? spdlog::level::info : spdlog::level::warn,
              R"("event":"{}","method":"{}","status":"{}","ms":{:.3f},"peer":{}{})", request.protocol, request.method,
              request.status, 1000 * request.took.count(), JsonText(request.peer),
              request.error.empty() ? "" : R"(,"error":)" + JsonText(request.error));
}

}  // namespace cistream
