#pragma once

#include <filesystem>
#include <string_view>

#include "base/file.h"

namespace cistream {

// Gives an unnamed file (File::Unnamed) the name `path` in the same file system, replacing what was there. Readers and
// crashes see the old content or all of the new.
Status Publish(const File& unnamed, const std::filesystem::path& path);

// An output that appears whole on Commit, or not at all. A device or a pipe at the path gets the bytes on Commit.
class AtomicFile {
 public:
  // Fails at once if the file could not be made, so that no work is wasted.
  static StatusOr<AtomicFile> Create(const std::filesystem::path& path, unsigned mode = 0666);

  File& file() { return file_; }
  Status Commit();

 private:
  AtomicFile(File file, std::filesystem::path path, bool special)
      : file_(std::move(file)), path_(std::move(path)), special_(special) {}

  File file_;
  std::filesystem::path path_;
  bool special_;  // not a regular file
};

Status WriteFileAtomically(const std::filesystem::path& path, std::string_view bytes, unsigned mode = 0666);

}  // namespace cistream
