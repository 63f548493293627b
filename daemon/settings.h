#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tracks/hubs.h"

namespace cistream {

// What the command line and the settings file say. docs/operations.md describes each.
struct Settings {
  std::string data;
  std::string grpc = "127.0.0.1:7470";
  std::string http = "127.0.0.1:7471";
  std::vector<std::string> genomes;  // NAME=FILE
  std::vector<std::string> models;
  std::string tls_certificate;
  std::string tls_key;
  bool behind_proxy = false;
  std::string public_url;
  std::vector<std::string> published;
  HubSettings hubs;
  int threads = 0;
  int max_calls = 512;
  int max_jobs = 2;
  int max_queued_jobs = 64;
  std::int64_t model_memory = 0;  // bytes
  std::int64_t job_memory = 0;
  double stop_grace = 10;  // seconds
  bool quiet = false;
};

// Returns an exit status if the program has nothing more to do: it has printed its help, or what is wrong.
std::optional<int> ReadSettings(int argc, char** argv, Settings& settings);

}  // namespace cistream
