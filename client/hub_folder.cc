#include "hub_folder.h"

#include "base/text.h"

namespace cistream {

StatusOr<HubFolder> HubFolder::Open(const std::string& path) {
  std::error_code ignored;
  HubFolder folder;
  folder.path_ = std::filesystem::weakly_canonical(std::filesystem::absolute(path, ignored), ignored);
  folder.staging_ = folder.path_;
  while (!std::filesystem::exists(folder.staging_, ignored) && folder.staging_.has_relative_path())
    folder.staging_ = folder.staging_.parent_path();
  RETURN_IF_ERROR(At("cannot write " + path, File::Unnamed(folder.staging_).status()));
  return folder;
}

Status HubFolder::Receive(const v1::FileChunk& chunk) {
  const std::string& name = chunk.hub_file();
  if (files_.empty() || files_.back().first != name) {
    if (name.starts_with('.') || name.find('/') != std::string::npos)
      return Error(StatusCode::kInternal, "the daemon sent a file named {}", Quoted(name));
    ASSIGN_OR_RETURN(File file, File::Unnamed(staging_, 0666));
    files_.emplace_back(name, std::move(file));
  }
  return files_.back().second.Write(chunk.data());
}

Status HubFolder::Commit() {
  std::error_code error;
  std::filesystem::create_directories(path_, error);
  if (error) return BadInput("cannot make {}: {}", path_.string(), error.message());
  for (const auto& [name, file] : files_) RETURN_IF_ERROR(Publish(file, path_ / name));
  return Ok();
}

}  // namespace cistream
