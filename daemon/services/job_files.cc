#include "services/job_files.h"

#include <algorithm>

#include "store/intake.h"

namespace cistream {

StatusOr<JobFiles> JobFiles::Create(const Backend& backend, const v1::Delivery& delivery,
                                    std::initializer_list<v1::FileKind> offered,
                                    std::initializer_list<v1::FileKind> kept) {
  if (delivery.detach() && (delivery.name().empty() || !delivery.files().empty())) {
    return BadInput("a detached job keeps its result in the daemon: give --name, and no output file");
  }
  JobFiles files;
  files.delivery_ = delivery;
  std::vector<int> wanted(delivery.files().begin(), delivery.files().end());
  if (!delivery.name().empty()) {
    ASSIGN_OR_RETURN(files.store_, backend.Store());
    RETURN_IF_ERROR(CheckName(delivery.name()));
    if (kept.size() > 1) RETURN_IF_ERROR(CheckName(delivery.name() + std::string(kPredictionsSuffix)));
    wanted.insert(wanted.end(), kept.begin(), kept.end());
  }
  for (const int number : wanted) {
    const auto* const kind = std::ranges::find(offered, number);
    if (kind == offered.end()) return BadInput("this job makes no file of kind {}", number);
    ASSIGN_OR_RETURN(File file, backend.store != nullptr ? backend.store->directory().NewFile() : File::Scratch());
    files.files_.emplace(*kind, std::move(file));
  }
  return files;
}

File* JobFiles::Find(v1::FileKind kind) {
  const auto found = files_.find(kind);
  return found == files_.end() ? nullptr : &found->second;
}

StatusOr<std::string> JobFiles::Keep(v1::FileKind kind, std::string_view suffix, const std::string& genome,
                                     Task& task) {
  if (store_ == nullptr) return std::string();
  const Intake intake = {kind == v1::FILE_KIND_MODEL ? v1::RESOURCE_KIND_MODEL : v1::RESOURCE_KIND_TRACK,
                         delivery_.name() + std::string(suffix), genome};
  ASSIGN_OR_RETURN(const v1::Resource resource, TakeIn(*store_, intake, files_.at(kind), task));
  return resource.version();
}

Status JobFiles::Send(const std::function<Status(const v1::FileChunk&)>& send) {
  v1::FileChunk chunk;
  for (const auto& [kind, file] : files_) {
    if (std::ranges::find(delivery_.files(), kind) == delivery_.files().end()) continue;
    chunk.set_kind(kind);
    for (std::uint64_t offset = 0;; offset += kChunkBytes) {
      ASSIGN_OR_RETURN(*chunk.mutable_data(), file.ReadAt(offset, kChunkBytes));
      if (chunk.data().empty()) break;
      RETURN_IF_ERROR(send(chunk));
    }
  }
  return Ok();
}

}  // namespace cistream
