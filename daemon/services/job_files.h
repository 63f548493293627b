#pragma once

#include <initializer_list>
#include <map>
#include <string>

#include "services/backend.h"

namespace cistream {

// The files that a job writes. They have no names, so nothing is left of them unless they are kept. A job never waits
// for its caller: they are sent once it is done.
class JobFiles {
 public:
  // `offered` are the kinds that the job can make, and `kept` those that it stores if the delivery has a name.
  static StatusOr<JobFiles> Create(const Backend& backend, const v1::Delivery& delivery,
                                   std::initializer_list<v1::FileKind> offered,
                                   std::initializer_list<v1::FileKind> kept);

  [[nodiscard]] const v1::Delivery& delivery() const { return delivery_; }

  // Null if nobody wants that kind.
  [[nodiscard]] File* Find(v1::FileKind kind);

  // Stores a file under the delivery's name and `suffix`, and returns its version. Does nothing if there is no name.
  StatusOr<std::string> Keep(v1::FileKind kind, std::string_view suffix, const std::string& genome, Task& task);

  // Passes on the files that the caller asked for.
  Status Send(const std::function<Status(const v1::FileChunk&)>& send);

 private:
  JobFiles() = default;

  StoredCatalog* store_ = nullptr;
  v1::Delivery delivery_;
  std::map<v1::FileKind, File> files_;
};

// A scan's predictions are kept under its name and this.
inline constexpr std::string_view kPredictionsSuffix = ".predictions";

}  // namespace cistream
