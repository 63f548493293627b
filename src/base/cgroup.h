#pragma once

#include <cstdint>
#include <optional>

namespace cistream {

// The tightest CPU quota of the process's cgroup (version 2) and its ancestors, in cores.
std::optional<double> CgroupCores();

// Bytes of memory that the process may use: the machine's, or its cgroup's limit if that is less.
std::int64_t AvailableMemory();

}  // namespace cistream
