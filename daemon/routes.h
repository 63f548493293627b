#pragma once

#include <functional>
#include <span>
#include <string>

#include "http/http_server.h"
#include "services/site.h"
#include "store/job_queue.h"
#include "tracks/hubs.h"

namespace cistream {

// What the HTTP port answers at each path. All that it refers to must outlive it.
struct Routes {
  const WebSite& site;
  std::string grpc_address;
  Hubs& hubs;
  StoredCatalog& catalog;
  const JobQueue& jobs;
  std::function<bool()> is_serving;
  std::function<std::string()> metrics;

  HttpReply operator()(std::string_view path) const;

 private:
  using Parts = std::span<const std::string>;

  [[nodiscard]] StatusOr<HttpReply> Answer(Parts parts) const;
  [[nodiscard]] StatusOr<HttpReply> AnswerHub(Parts parts) const;
  [[nodiscard]] StatusOr<HttpReply> AnswerViewer(Parts parts) const;
};

}  // namespace cistream
