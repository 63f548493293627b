#pragma once

#include <initializer_list>
#include <map>
#include <string>

#include "services/backend.h"
#include "tracks/static_hub.h"

namespace cistream {

// The files that a job writes. They have no names, so nothing is left of them unless they are kept. A job never waits
// for its caller: they are sent once it is done.
class JobFiles {
 public:
  // `offered` are the kinds that the job can make, and `kept` those that it stores if the delivery has a name. With
  // `for_hub`, it makes the latter in any case.
  static StatusOr<JobFiles> Create(const Backend& backend, const v1::Delivery& delivery,
                                   std::initializer_list<v1::FileKind> offered,
                                   std::initializer_list<v1::FileKind> kept, bool for_hub = false);

  [[nodiscard]] const v1::Delivery& delivery() const { return delivery_; }

  // Null if nobody wants that kind.
  [[nodiscard]] File* Find(v1::FileKind kind);

  // These store a training's or a scan's files under the delivery's name, if it has one, and return the version.
  StatusOr<std::string> KeepModel(const Task& task);
  StatusOr<std::string> KeepTracks(const std::string& genome, const Task& task);

  // A scan's scores and predictions, as tracks of this name.
  StatusOr<std::vector<StaticTrack>> AsTracks(const std::string& name);

  // Passes on the files that the caller asked for.
  Status Send(const std::function<Status(const v1::FileChunk&)>& send);

 private:
  JobFiles() = default;

  StatusOr<std::vector<DataDirectory::Addition>> DescribeTracks(const std::string& name, const std::string& genome);
  StatusOr<std::string> Keep(std::span<DataDirectory::Addition> additions, const Task& task);

  StoredCatalog* store_ = nullptr;
  v1::Delivery delivery_;
  std::map<v1::FileKind, File> files_;
};

// Sends the files of a static hub in the `file` field of responses.
template <typename Response, typename Stream>
HubFileSink SendAsHubFiles(Stream& stream) {
  return [&stream](const std::string& name, std::string_view bytes) {
    Response response;
    response.mutable_file()->set_hub_file(name);
    response.mutable_file()->set_data(bytes.data(), bytes.size());
    return Call::Send(stream, response);
  };
}

}  // namespace cistream
