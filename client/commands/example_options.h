#pragma once

#include <string>

#include "cistream/v1/job.pb.h"
#include "session.h"

namespace cistream {

// What `train` and `negatives` both take.
class ExampleOptions {
 public:
  void Declare(Arguments& arguments, const std::string& default_width);

  [[nodiscard]] StatusOr<v1::ExampleSettings> Settings(Session& session) const;

  std::string positives;
  std::string genome;
  std::string exclude;

 private:
  v1::ExampleSettings settings_;
  std::string width_;
  bool skip_invalid_ = false;
};

}  // namespace cistream
