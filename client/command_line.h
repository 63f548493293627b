#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/status.h"

namespace CLI {
class App;
}

namespace cistream {

class Session;

// Declares the arguments of one command. It keeps CLI11, which takes long to compile, out of the commands' files.
// A name without dashes is a positional argument, which is required.
class Arguments {
 public:
  using Run = std::function<Status(Session&)>;

  Arguments(CLI::App& app, Run& chosen) : app_(app), chosen_(chosen) {}

  void Text(const std::string& name, std::string& value, const std::string& help);
  void OptionalPositional(const std::string& name, std::string& value, const std::string& help);
  void Flag(const std::string& name, bool& value, const std::string& help);

  // These call `set` only if the option is given.
  void Whole(const std::string& name, const std::function<void(std::int32_t)>& set, const std::string& help);
  void Number(const std::string& name, const std::function<void(double)>& set, const std::string& help);

  // At most one of these options may be given.
  void Exclusive(const std::vector<std::string>& names);

  // Adds a command that only holds others.
  Arguments Group(const std::string& name, const std::string& summary);

  // Adds a command. It has Declare(Arguments&), and Run(Session&), which is called if the user picks it.
  template <typename Command>
  void Add(const std::string& name, const std::string& summary, const std::string& details, Command command = {}) {
    const auto shared = std::make_shared<Command>(std::move(command));
    Arguments own = AddRunner(name, summary, details, [shared](Session& session) { return shared->Run(session); });
    shared->Declare(own);
  }

 private:
  Arguments AddRunner(const std::string& name, const std::string& summary, const std::string& details, const Run& run);

  CLI::App& app_;
  Run& chosen_;
};

// The options that every command takes.
struct GlobalOptions {
  std::string server;
  std::string tls_ca;
  bool plaintext = false;
  int threads = 0;
  std::optional<std::uint32_t> seed;
  bool quiet = false;
  bool json = false;
};

// Parses the command line against the commands that `declare` adds. Returns an exit status if there is nothing to run,
// having printed the help or what is wrong.
std::optional<int> ParseCommandLine(int argc, char** argv, const std::function<void(Arguments&)>& declare,
                                    GlobalOptions& options, Arguments::Run& chosen);

}  // namespace cistream
