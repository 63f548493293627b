#pragma once

#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "base/atomic_file.h"
#include "cistream/v1/job.pb.h"

namespace cistream {

// Receives the files of a static hub. The folder and its files appear only on Commit.
class HubFolder {
 public:
  // Fails now if the folder could not be made or written to.
  static StatusOr<HubFolder> Open(const std::string& path);

  Status Receive(const v1::FileChunk& chunk);

  // In the order of their arrival, so that hub.txt never links to what is not there yet.
  Status Commit();

 private:
  HubFolder() = default;

  std::filesystem::path path_;
  std::filesystem::path staging_;  // the folder, or its parent while it is missing
  std::vector<std::pair<std::string, File>> files_;
};

}  // namespace cistream
