#include "formats/input_file.h"

#include <fcntl.h>
#include <htslib/bgzf.h>
#include <htslib/hfile.h>
#include <htslib/hts.h>
#include <unistd.h>

#include <cstdio>
#include <filesystem>

namespace cistream {

void InputFile::Closer::operator()(BGZF* file) const { static_cast<void>(bgzf_close(file)); }

StatusOr<InputFile> InputFile::Open(const std::string& path) {
  [[maybe_unused]] static const bool silenced = (hts_set_log_level(HTS_LOG_OFF), true);
  const std::string name = path == "-" ? "standard input" : path;
  const int descriptor = path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return SystemError(name);
  hFILE* const raw = hdopen(descriptor, "r");
  BGZF* const file = raw == nullptr ? nullptr : bgzf_hopen(raw, "r");
  if (file != nullptr) return InputFile(file, path, name);
  const Status error = SystemError(name);
  if (raw != nullptr) hclose_abruptly(raw);
  return error;
}

Status InputFile::Damaged() const { return BadInput("{}: the file is damaged or cut short; fetch it again", name_); }

bool InputFile::is_compressed() const { return bgzf_compression(file_.get()) != no_compression; }

StatusOr<std::size_t> InputFile::Read(char* out, std::size_t size) {
  const std::size_t held = peeked_.copy(out, size);
  peeked_.erase(0, held);
  const ssize_t got = bgzf_read(file_.get(), out + held, size - held);
  if (got < 0) return Damaged();
  const std::size_t total = held + static_cast<std::size_t>(got);
  // BGZF that ends between two blocks is only given away by its missing end marker.
  if (total < size && bgzf_compression(file_.get()) == bgzf && file_->no_eof_block != 0) return Damaged();
  return total;
}

StatusOr<std::string> InputFile::Peek(std::size_t size) {
  std::string start(size, '\0');
  ASSIGN_OR_RETURN(const std::size_t got, Read(start.data(), size));
  start.resize(got);
  peeked_.insert(0, start);
  return start;
}

Status InputFile::ForEachBlock(const std::function<Status(std::string_view)>& visit) {
  std::string buffer(1 << 18, '\0');
  for (std::size_t got = buffer.size(); got == buffer.size();) {
    ASSIGN_OR_RETURN(got, Read(buffer.data(), buffer.size()));
    RETURN_IF_ERROR(visit({buffer.data(), got}));
  }
  return Ok();
}

StatusOr<File> InputFile::Spool() {
  ASSIGN_OR_RETURN(File copy, File::Scratch());
  RETURN_IF_ERROR(ForEachBlock([&](std::string_view bytes) { return copy.Write(bytes); }));
  return copy;
}

StatusOr<SharedBytes> InputFile::MapAll() {
  if (std::error_code ignored; !is_compressed() && path_ != "-" && std::filesystem::is_regular_file(path_, ignored)) {
    return MapFile(path_);
  }
  ASSIGN_OR_RETURN(const File copy, Spool());
  return copy.Map();
}

bool InputFile::EnableSeeking() {
  if (!is_compressed()) return true;
  return bgzf_compression(file_.get()) == bgzf &&
         bgzf_index_load(file_.get(), std::filesystem::absolute(path_).c_str(), ".gzi") == 0;
}

Status InputFile::Seek(std::int64_t offset, bool keep_blocks) {
  constexpr int kCacheBytes = 64 << 20;
  peeked_.clear();
  bgzf_set_cache_size(file_.get(), keep_blocks ? kCacheBytes : 0);
  return bgzf_useek(file_.get(), offset, SEEK_SET) < 0 ? Damaged() : Ok();
}

}  // namespace cistream
