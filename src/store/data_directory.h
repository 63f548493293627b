#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/file.h"
#include "cistream/v1/catalog.pb.h"

namespace cistream {

// CISTREAM_DATA, else ~/.local/share/cistream.
std::filesystem::path DefaultDataDirectory();

// "genome", "model", "signal", "track" or "library"; empty for any other value.
std::string_view KindName(v1::ResourceKind kind);

// Names are safe in paths, URLs and hub files.
Status CheckName(std::string_view name);
Status CheckResource(v1::ResourceKind kind, std::string_view name);

// What a daemon keeps on disk:
//   objects/VERSION    files, which never change
//   names/KIND/NAME    a v1::Resource that points to one
//   surveys/MODEL-GENOME-...    what live tracks have computed from two versions, removed with either
//   staged/, committed/    new entries, just before and after the rename that decides a change
// Every change is decided by one rename, so a crash leaves the old state or the new. Threads and processes may share a
// directory.
class DataDirectory {
 public:
  // Makes the directory, for its owner alone, if it is missing. Removes what crashes left behind.
  static StatusOr<DataDirectory> Open(const std::filesystem::path& root);

  [[nodiscard]] const std::filesystem::path& root() const { return root_; }

  // An unnamed file to fill and then Keep.
  [[nodiscard]] StatusOr<File> NewFile() const;

  struct Addition {
    const File* file;  // from NewFile
    v1::Resource resource;
  };

  // Stores files under the kinds and names in their resources, all or none, and fills in their versions, sizes and
  // time.
  Status Keep(std::span<Addition> additions) const;

  // The version, and what would show that its file has been written to or replaced since.
  [[nodiscard]] std::string StampOf(const v1::Resource& resource) const;

  [[nodiscard]] StatusOr<v1::Resource> Find(v1::ResourceKind kind, const std::string& name) const;

  struct Stored {
    v1::Resource resource;
    SharedBytes content;
  };

  // Maps the file and checks its hash. The bytes stay valid if the name is then replaced or removed.
  [[nodiscard]] StatusOr<Stored> Read(v1::ResourceKind kind, const std::string& name) const;

  // By name. An entry that cannot be read is listed with its `damage`.
  [[nodiscard]] StatusOr<std::vector<v1::Resource>> List(v1::ResourceKind kind) const;

  Status Remove(v1::ResourceKind kind, const std::string& name) const;

  // The random text in the file `name`, which is made on first use, for the directory's owner alone.
  [[nodiscard]] StatusOr<std::string> Secret(const std::string& name) const;

 private:
  explicit DataDirectory(std::filesystem::path root) : root_(std::move(root)) {}

  [[nodiscard]] StatusOr<std::string> EntryPath(v1::ResourceKind kind, const std::string& name) const;
  [[nodiscard]] StatusOr<File> Lock() const;
  Status Stage(std::span<Addition> additions) const;
  Status FinishCommit() const;
  void RemoveUnnamedObjects() const;

  std::filesystem::path root_;
};

// The names in a folder, sorted, without those that start with a dot.
StatusOr<std::vector<std::string>> NamesIn(const std::filesystem::path& folder);

// Hexadecimal digits from the system's source of secrets.
std::string RandomText(std::size_t digits);

}  // namespace cistream
