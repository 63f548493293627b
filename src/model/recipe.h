#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "base/task.h"
#include "model/dataset.h"
#include "model/model.h"

namespace cistream {

// A way to fit a model. All that it learns from labels, it learns inside Fit; so cross-validating it is honest.
class Recipe {
 public:
  virtual ~Recipe() = default;

  // `data` has both classes. The model does not refer to it, and does not depend on the number of threads.
  [[nodiscard]] virtual StatusOr<std::unique_ptr<Model>> Fit(const Dataset& data, Task& task) const = 0;

  // Each example needs a run of this many known bases.
  [[nodiscard]] virtual int shortest_example() const = 0;

  // An upper estimate of the bytes that one Fit takes, beyond the data.
  [[nodiscard]] virtual std::int64_t MemoryToFit(std::int64_t examples, std::int64_t bases) const = 0;
};

}  // namespace cistream
