#pragma once

#include <string>

#include "base/file.h"
#include "base/task.h"
#include "cistream/v1/catalog.pb.h"

#include "formats/motif_file.h"
#include "store/stored_catalog.h"

namespace cistream {

struct Intake {
  v1::ResourceKind kind = v1::RESOURCE_KIND_UNSPECIFIED;
  std::string name;
  std::string genome;  // for a track; empty to use each genome that it fits
};

// Checks and describes a file from DataDirectory::NewFile, and stores it. A genome is stored as 2bit.
StatusOr<v1::Resource> TakeIn(StoredCatalog& catalog, const Intake& intake, const File& file, Task& task);

// The resource that a model or a track would be stored as, once it has a name.
StatusOr<v1::Resource> DescribeModelFile(const File& file);
StatusOr<v1::Resource> DescribeTrackFile(const File& file, const std::string& genome);

StatusOr<std::vector<Motif>> ReadLibrary(const DataDirectory& directory, const std::string& name);

// Takes in a file that the daemon's operator names at start. If it is the same as at the last start and its name is
// still in use, nothing changes, so that a restart does not undo a later replacement. Returns whether it was taken in.
StatusOr<bool> RegisterPath(StoredCatalog& catalog, const Intake& intake, const std::string& path, Task& task);

}  // namespace cistream
