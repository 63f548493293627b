#pragma once

#include <sys/types.h>

#include <chrono>
#include <functional>
#include <map>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

#include "support/files.h"

namespace cistream::test {

using Words = std::vector<std::string>;
using Environment = std::map<std::string, std::string>;

Words operator+(Words first, const Words& second);

struct Outcome {
  int status = 0;  // 128 + the signal, if one ended the program
  std::string out;
  std::string err;

  // These throw unless the status is 0.
  [[nodiscard]] const std::string& Text() const;
  [[nodiscard]] Cells Table() const { return ParseTable(Text()); }
  [[nodiscard]] nlohmann::json Json() const { return nlohmann::json::parse(Text()); }

  // Expects the status of bad input, and returns the message.
  [[nodiscard]] const std::string& Refusal() const;
};

// A child process, which is killed if it outlives this object. It inherits no CISTREAM_ variable.
class Process {
 public:
  explicit Process(const Words& command, const Environment& environment = {}, const std::string& input = "/dev/null");
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  [[nodiscard]] pid_t id() const { return id_; }
  bool HasEnded();
  void Signal(int signal) const;

  // What it has printed so far.
  [[nodiscard]] Outcome Printed() const;

  Outcome Wait();

  // A line of /proc/PID/status that is in kB, such as "RssAnon", in bytes.
  [[nodiscard]] std::int64_t Memory(const std::string& field) const;

 private:
  Folder folder_;
  pid_t id_ = 0;
  std::optional<int> status_;
};

// A program of this build.
std::string Built(const std::string& name);

bool IsOnPath(const std::string& program);

Outcome RunProgram(const Words& command, const Environment& environment = {});
Outcome Cistream(const Words& arguments, const Environment& environment = {});

// Polls until `condition` holds; throws after `patience`.
void WaitUntil(const std::function<bool()>& condition, std::chrono::seconds patience = std::chrono::seconds(120));

}  // namespace cistream::test
