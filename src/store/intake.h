#pragma once

#include <string>

#include "base/file.h"
#include "base/task.h"
#include "cistream/v1/catalog.pb.h"
#include "store/stored_catalog.h"

namespace cistream {

struct Intake {
  v1::ResourceKind kind = v1::RESOURCE_KIND_UNSPECIFIED;
  std::string name;
  std::string genome;  // for a track; empty to use each genome that it fits
};

// Checks and describes a file from DataDirectory::NewFile, and stores it. A genome is stored as 2bit.
StatusOr<v1::Resource> TakeIn(StoredCatalog& catalog, const Intake& intake, const File& file, Task& task);

// The same for a file of the daemon's own operator.
StatusOr<v1::Resource> TakeInPath(StoredCatalog& catalog, const Intake& intake, const std::string& path, Task& task);

}  // namespace cistream
