#pragma once

#include <functional>
#include <optional>
#include <string>

#include "cistream/v1/input.pb.h"
#include "formats/input_file.h"
#include "formats/typed_region.h"

namespace cistream {

// An INPUT argument: a file, standard input, or a typed region.
class Input {
 public:
  // Opens it now, so that a missing file stops the command before any work. An empty argument gives no batch.
  // `may_be_empty` allows a file with no records.
  static StatusOr<Input> Open(const std::string& argument, bool may_be_empty = false);

  // Reads it all, in batches that fit a message. `send` may take a batch's content.
  Status Read(const std::function<Status(v1::Records&)>& send);

  // Sends each batch in one field of a request of its own.
  template <typename Request>
  Status SendAs(v1::Records* (Request::*field)(), const std::function<Status(const Request&)>& send) {
    Request request;
    return Read([&](v1::Records& batch) {
      (request.*field)()->Swap(&batch);
      return send(request);
    });
  }

 private:
  Input() = default;

  std::optional<InputFile> file_;
  std::optional<NamedRegion> region_;
  bool may_be_empty_ = false;
};

}  // namespace cistream
