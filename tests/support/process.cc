#include "support/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "support/checks.h"

namespace cistream::test {
namespace {

std::vector<char*> Pointers(Words& words) {
  std::vector<char*> pointers;
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

int StatusFrom(int raw) { return WIFEXITED(raw) ? WEXITSTATUS(raw) : 128 + WTERMSIG(raw); }

}  // namespace

Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

const std::string& Outcome::Text() const {
  if (status != 0) throw std::runtime_error(fmt::format("exit status {}: {}", status, err));
  return out;
}

const std::string& Outcome::Refusal() const {
  EXPECT_EQ(status, 2) << err;
  return err;
}

Process::Process(const Words& command, const Environment& environment, const std::string& input) {
  Words variables;
  for (const auto& [name, value] : environment) variables.push_back(fmt::format("{}={}", name, value));
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string variable = *entry;
    if (!variable.starts_with("CISTREAM_") && !environment.contains(variable.substr(0, variable.find('='))))
      variables.push_back(variable);
  }
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, input.c_str(), O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, folder_.Write("out", "").c_str(), O_WRONLY, 0);
  posix_spawn_file_actions_addopen(&files, STDERR_FILENO, folder_.Write("err", "").c_str(), O_WRONLY, 0);
  Words arguments = command;
  const int error =
      posix_spawnp(&id_, command[0].c_str(), &files, nullptr, Pointers(arguments).data(), Pointers(variables).data());
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) throw std::runtime_error("cannot run " + command[0]);
}

Process::~Process() {
  if (status_) return;
  Signal(SIGKILL);
  waitpid(id_, nullptr, 0);
}

bool Process::HasEnded() {
  if (int raw = 0; !status_ && waitpid(id_, &raw, WNOHANG) == id_) status_ = StatusFrom(raw);
  return status_.has_value();
}

void Process::Signal(int signal) const {
  if (!status_) kill(id_, signal);
}

Outcome Process::Printed() const {
  return {status_.value_or(-1), ReadFile(folder_ / "out"), ReadFile(folder_ / "err")};
}

Outcome Process::Wait() {
  if (int raw = 0; !status_ && waitpid(id_, &raw, 0) == id_) status_ = StatusFrom(raw);
  return Printed();
}

std::int64_t Process::Memory(const std::string& field) const {
  const std::string status = ReadFile(fmt::format("/proc/{}/status", id_));
  return 1024 * std::stoll(status.substr(status.find(field + ":") + field.size() + 1));
}

std::string Built(const std::string& name) { return CISTREAM_BIN_DIR "/" + name; }

bool IsOnPath(const std::string& program) { return RunProgram({"sh", "-c", "command -v \"$0\"", program}).status == 0; }

Outcome RunProgram(const Words& command, const Environment& environment) {
  return Process(command, environment).Wait();
}

Outcome Cistream(const Words& arguments, const Environment& environment) {
  return RunProgram(Words{Built("cistream")} + arguments, environment);
}

void WaitUntil(const std::function<bool()>& condition, std::chrono::seconds patience) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) throw std::runtime_error("waited in vain");
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
}

}  // namespace cistream::test
