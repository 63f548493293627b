#include <cstdlib>
#include <iostream>

#include "base/large_array.h"
#include "commands/commands.h"
#include "session.h"

namespace cistream {
namespace {

void AddCommands(Arguments& program) {
  for (const auto add : {AddTrainCommand, AddNegativesCommand, AddEvaluateCommand, AddScoreCommand, AddScanCommand,
                         AddWordsCommand, AddMotifCommands, AddHubCommand, AddResourceCommands, AddJobCommands}) {
    add(program);
  }
}

}  // namespace
}  // namespace cistream

int main(int argc, char** argv) {
  cistream::KeepFreedMemory();
  cistream::GlobalOptions options;
  cistream::Arguments::Run run;
  if (const auto exit_status = ParseCommandLine(argc, argv, cistream::AddCommands, options, run)) return *exit_status;
  const auto session = cistream::Session::Open(options);
  const cistream::Status status =
      session.ok() ? cistream::RunWithThreads(0, [&] { return run(**session); }) : session.status();
  if (session.ok()) (*session)->console().ClearProgress();
  if (!status.ok()) cistream::Console(true).Warn(cistream::MessageOf(status));
  // All output is written by now. Shutting gRPC down in order would take longer than a small command does.
  std::quick_exit(cistream::ExitStatusOf(status));
}
