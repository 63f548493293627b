#pragma once

#include <string>

#include "cistream/v1/job.pb.h"
#include "input.h"
#include "session.h"

namespace cistream {

inline constexpr const char* kPositivesHelp = "The positives: peaks or sequences";
inline constexpr const char* kNegativesHelp = "An INPUT (default: drawn from the genome, or else shuffled)";
inline constexpr const char* kCentredByDefault = "peaks with summits get their median width, within 200 to 600";

// What the commands that take positives share. Each declares `positives` and `negatives` itself.
class ExampleOptions {
 public:
  void Declare(Arguments& arguments, const std::string& default_width);

  // Opens the inputs, and puts the settings into a call's first request.
  template <typename Request>
  Status Open(Session& session, Request& first) {
    ASSIGN_OR_RETURN(*first.mutable_examples(), Settings(session));
    if constexpr (requires { first.negatives(); }) {
      if (!negatives.empty()) first.mutable_negatives();
    }
    return OpenInputs();
  }

  template <typename Request>
  Status SendRecords(const Send<Request>& send) {
    RETURN_IF_ERROR(inputs_[0].SendAs(&Request::mutable_positives, send));
    if constexpr (requires { &Request::mutable_negatives; })
      RETURN_IF_ERROR(inputs_[1].SendAs(&Request::mutable_negatives, send));
    return inputs_[2].SendAs(&Request::mutable_exclude, send);
  }

  std::string positives;
  std::string negatives;
  std::string genome;
  std::string exclude;

 private:
  [[nodiscard]] StatusOr<v1::ExampleSettings> Settings(Session& session) const;
  Status OpenInputs();

  std::vector<Input> inputs_;  // the positives, the negatives and the excluded regions
  v1::ExampleSettings settings_;
  std::string width_;
  bool skip_invalid_ = false;
};

}  // namespace cistream
