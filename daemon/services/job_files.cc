#include "services/job_files.h"

#include <algorithm>
#include <array>

#include "store/intake.h"

namespace cistream {
namespace {

constexpr const char* kPredictionsSuffix = ".predictions";

}  // namespace

StatusOr<JobFiles> JobFiles::Create(const Backend& backend, const v1::Delivery& delivery,
                                    std::initializer_list<v1::FileKind> offered,
                                    std::initializer_list<v1::FileKind> kept, bool for_hub) {
  if (delivery.detach() && (delivery.name().empty() || !delivery.files().empty() || for_hub)) {
    return BadInput("a detached job keeps its result in the daemon: give --name, and no output file");
  }
  JobFiles files;
  files.delivery_ = delivery;
  std::vector<int> wanted(delivery.files().begin(), delivery.files().end());
  if (!delivery.name().empty()) {
    ASSIGN_OR_RETURN(files.store_, backend.Store());
    RETURN_IF_ERROR(CheckName(delivery.name()));
    if (kept.size() > 1) RETURN_IF_ERROR(CheckName(delivery.name() + kPredictionsSuffix));
  }
  if (for_hub || !delivery.name().empty()) wanted.insert(wanted.end(), kept.begin(), kept.end());
  for (const int number : wanted) {
    const auto* const kind = std::ranges::find(offered, number);
    if (kind == offered.end()) return BadInput("this job makes no file of kind {}", number);
    ASSIGN_OR_RETURN(File file, backend.NewFile());
    files.files_.emplace(*kind, std::move(file));
  }
  return files;
}

File* JobFiles::Find(v1::FileKind kind) {
  const auto found = files_.find(kind);
  return found == files_.end() ? nullptr : &found->second;
}

StatusOr<std::string> JobFiles::Keep(std::span<DataDirectory::Addition> additions, const Task& task) {
  RETURN_IF_ERROR(task.Check());
  RETURN_IF_ERROR(store_->directory().Keep(additions));
  return additions[0].resource.version();
}

StatusOr<std::string> JobFiles::KeepModel(const Task& task) {
  if (store_ == nullptr) return std::string();
  std::array additions = {DataDirectory::Addition{Find(v1::FILE_KIND_MODEL), {}}};
  ASSIGN_OR_RETURN(additions[0].resource, DescribeModelFile(*additions[0].file));
  additions[0].resource.set_name(delivery_.name());
  return Keep(additions, task);
}

StatusOr<std::vector<DataDirectory::Addition>> JobFiles::DescribeTracks(const std::string& name,
                                                                        const std::string& genome) {
  std::vector<DataDirectory::Addition> tracks;
  for (const v1::FileKind kind : {v1::FILE_KIND_BIG_WIG, v1::FILE_KIND_BIG_BED}) {
    ASSIGN_OR_RETURN(v1::Resource resource, DescribeTrackFile(files_.at(kind), genome));
    resource.set_name(kind == v1::FILE_KIND_BIG_WIG ? name : name + kPredictionsSuffix);
    tracks.push_back({Find(kind), std::move(resource)});
  }
  return tracks;
}

StatusOr<std::string> JobFiles::KeepTracks(const std::string& genome, const Task& task) {
  if (store_ == nullptr) return std::string();
  ASSIGN_OR_RETURN(auto tracks, DescribeTracks(delivery_.name(), genome));
  return Keep(tracks, task);
}

StatusOr<std::vector<StaticTrack>> JobFiles::AsTracks(const std::string& name) {
  ASSIGN_OR_RETURN(const auto described, DescribeTracks(name, ""));
  std::vector<StaticTrack> tracks;
  for (const auto& [file, resource] : described) {
    ASSIGN_OR_RETURN(SharedBytes content, file->Map());
    tracks.push_back({resource.name(), resource.track(), std::move(content)});
  }
  return tracks;
}

Status JobFiles::Send(const std::function<Status(const v1::FileChunk&)>& send) {
  v1::FileChunk chunk;
  for (const auto& [kind, file] : files_) {
    if (std::ranges::find(delivery_.files(), kind) == delivery_.files().end()) continue;
    chunk.set_kind(kind);
    RETURN_IF_ERROR(ForEachChunk(file, [&](std::string bytes) {
      chunk.set_data(std::move(bytes));
      return send(chunk);
    }));
  }
  return Ok();
}

}  // namespace cistream
