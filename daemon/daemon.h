#pragma once

#include "base/status.h"
#include "settings.h"

namespace cistream {

// Serves until SIGTERM or SIGINT. Call it before the process has other threads.
Status RunDaemon(const Settings& settings);

}  // namespace cistream
