#include <iostream>

#include "daemon.h"

int main(int argc, char** argv) try {
  cistream::Settings settings;
  if (const auto exit_status = cistream::ReadSettings(argc, argv, settings)) return *exit_status;
  const cistream::Status status = cistream::RunDaemon(settings);
  if (!status.ok()) std::cerr << "cistreamd: " << status.message() << '\n';
  return cistream::ExitStatusOf(status);
} catch (const std::exception& error) {
  std::cerr << "cistreamd: " << error.what() << '\n';
  return 1;
}
