#include "base/cgroup.h"

#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

namespace cistream {
namespace {

// The control file `name` in the process's cgroup and in each ancestor.
std::vector<std::filesystem::path> ControlFiles(const char* name) {
  std::vector<std::filesystem::path> files;
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    if (!line.starts_with("0::/")) continue;
    std::filesystem::path folder = "/sys/fs/cgroup";
    files.push_back(folder / name);
    for (const auto& part : std::filesystem::path(line.substr(4))) files.push_back((folder /= part) / name);
  }
  return files;
}

}  // namespace

std::optional<double> CgroupCores() {
  std::optional<double> cores;
  for (const auto& file : ControlFiles("cpu.max")) {
    double quota = 0;
    double period = 0;
    if (std::ifstream(file) >> quota >> period) cores = std::min(cores.value_or(quota / period), quota / period);
  }
  return cores;
}

std::int64_t AvailableMemory() {
  std::int64_t bytes = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  for (const auto& file : ControlFiles("memory.max")) {
    if (std::int64_t limit = 0; std::ifstream(file) >> limit) bytes = std::min(bytes, limit);
  }
  return bytes;
}

}  // namespace cistream
