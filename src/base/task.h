#pragma once

#include <string>
#include <string_view>

#include "base/status.h"

namespace cistream {

// How long work talks to whoever started it. The base class ignores reports and is never cancelled.
// Any thread may call any method.
class Task {
 public:
  virtual ~Task() = default;

  [[nodiscard]] virtual bool Cancelled() const { return false; }

  // `done` runs from 0 to 1 within a stage.
  virtual void Progress(std::string_view /*stage*/, double /*done*/) {}

  // Something that the user should know about a result that is still valid.
  virtual void Warn(const std::string& /*message*/) {}

  // Long loops call this at least a few times per second.
  [[nodiscard]] Status Check() const { return Cancelled() ? Error(StatusCode::kCancelled, "cancelled") : Ok(); }
};

}  // namespace cistream
