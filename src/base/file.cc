#include "base/file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <random>
#include <system_error>
#include <utility>

namespace cistream {
namespace {

StatusCode CodeOfErrno(int number) {
  switch (number) {
    case ENOENT:
      return StatusCode::kNotFound;
    case EACCES:
    case EISDIR:
    case ENOTDIR:
    case ENAMETOOLONG:
    case EROFS:
    case ESPIPE:
      return StatusCode::kFailedPrecondition;
    case ENOSPC:
    case EDQUOT:
    case EFBIG:
    case EMFILE:
    case ENOMEM:
      return StatusCode::kResourceExhausted;
    default:
      return StatusCode::kInternal;
  }
}

// Repeats `write_some(bytes, written_so_far)` until all is written.
template <typename WriteSome>
Status WriteAll(std::string_view name, std::string_view bytes, WriteSome write_some) {
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t written = TEMP_FAILURE_RETRY(write_some(bytes.substr(done), done));
    if (written < 0) return SystemError(name);
    done += static_cast<std::size_t>(written);
  }
  return Ok();
}

}  // namespace

Status SystemError(std::string_view name) {
  const int number = errno;
  return Error(CodeOfErrno(number), "{}: {}", name, std::generic_category().message(number));
}

Status MemorySink::WriteAt(std::uint64_t offset, std::string_view bytes) {
  content_->resize(std::max(content_->size(), offset + bytes.size()));
  content_->replace(offset, bytes.size(), bytes);
  return Ok();
}

StatusOr<File> File::Open(const std::filesystem::path& path, int flags, unsigned mode) {
  const int descriptor = open(path.c_str(), flags | O_CLOEXEC, mode);
  if (descriptor < 0) return SystemError(path.string());
  return File(descriptor, path.string());
}

StatusOr<File> File::Unnamed(const std::filesystem::path& folder, unsigned mode) {
  StatusOr<File> file = Open(folder, O_TMPFILE | O_RDWR, mode);
  if (file.ok() || errno != EOPNOTSUPP) return file;
  // NFS and Lustre, where clusters keep their data, lack O_TMPFILE.
  const auto path = TemporaryPathIn(folder);
  file = Open(path, O_CREAT | O_EXCL | O_RDWR, mode);
  if (file.ok()) unlink(path.c_str());
  return file;
}

StatusOr<File> File::Scratch() {
  const std::string folder = EnvironmentVariable("TMPDIR");
  return Unnamed(folder.empty() ? "/tmp" : folder);
}

StatusOr<File> File::InMemory() {
  const int descriptor = memfd_create("cistream", MFD_CLOEXEC);
  if (descriptor < 0) return SystemError("making a file in memory");
  return File(descriptor, "a file in memory");
}

File::File(File&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)), name_(std::move(other.name_)) {}

File& File::operator=(File&& other) noexcept {
  std::swap(descriptor_, other.descriptor_);
  std::swap(name_, other.name_);
  return *this;
}

File::~File() {
  if (descriptor_ >= 0) close(descriptor_);
}

std::string File::OwnPath() const { return fmt::format("/proc/self/fd/{}", descriptor_); }

Status File::Write(std::string_view bytes) {
  return WriteAll(name_, bytes,
                  [&](std::string_view rest, std::size_t) { return write(descriptor_, rest.data(), rest.size()); });
}

Status File::WriteAt(std::uint64_t offset, std::string_view bytes) {
  return WriteAll(name_, bytes, [&](std::string_view rest, std::size_t done) {
    return pwrite(descriptor_, rest.data(), rest.size(), static_cast<off_t>(offset + done));
  });
}

StatusOr<std::string> File::ReadSome(std::size_t size) {
  std::string bytes(size, '\0');
  const ssize_t got = TEMP_FAILURE_RETRY(read(descriptor_, bytes.data(), size));
  if (got < 0) return SystemError(name_);
  bytes.resize(static_cast<std::size_t>(got));
  return bytes;
}

StatusOr<std::string> File::ReadAt(std::uint64_t offset, std::size_t size) const {
  std::string bytes(size, '\0');
  std::size_t done = 0;
  while (done < size) {
    const ssize_t got =
        TEMP_FAILURE_RETRY(pread(descriptor_, bytes.data() + done, size - done, static_cast<off_t>(offset + done)));
    if (got < 0) return SystemError(name_);
    if (got == 0) break;
    done += static_cast<std::size_t>(got);
  }
  bytes.resize(done);
  return bytes;
}

Status File::CopyTo(File& destination) const {
  ASSIGN_OR_RETURN(const SharedBytes content, Map());
  return destination.Write(content.bytes);
}

StatusOr<SharedBytes> File::Map() const {
  struct stat facts{};
  if (fstat(descriptor_, &facts) != 0) return SystemError(name_);
  if (!S_ISREG(facts.st_mode)) return BadInput("{}: not a regular file", name_);
  const auto size = static_cast<std::size_t>(facts.st_size);
  if (size == 0) return SharedBytes();
  void* const start = mmap(nullptr, size, PROT_READ, MAP_SHARED, descriptor_, 0);
  if (start == MAP_FAILED) return SystemError(name_);
  return SharedBytes{{static_cast<const char*>(start), size},
                     std::shared_ptr<void>(start, [size](void* mapping) { munmap(mapping, size); })};
}

Status File::Sync() const { return fsync(descriptor_) == 0 ? Ok() : SystemError(name_); }

StatusOr<SharedBytes> MapFile(const std::filesystem::path& path) {
  ASSIGN_OR_RETURN(const File file, File::Open(path, O_RDONLY));
  return file.Map();
}

StatusOr<std::string> ReadSmallFile(const std::filesystem::path& path, std::size_t limit) {
  ASSIGN_OR_RETURN(const File file, File::Open(path, O_RDONLY));
  struct stat facts{};
  if (fstat(file.descriptor(), &facts) != 0) return SystemError(path.string());
  return file.ReadAt(0, std::min(limit, static_cast<std::size_t>(facts.st_size)));
}

std::string EnvironmentVariable(const char* name) {
  const char* const value = secure_getenv(name);
  return value == nullptr ? "" : value;
}

std::filesystem::path TemporaryPathIn(const std::filesystem::path& folder) {
  return folder / fmt::format("{}{:08x}", kTemporaryPrefix, std::random_device()());
}

Status SyncFolder(const std::filesystem::path& folder) {
  ASSIGN_OR_RETURN(const File file, File::Open(folder, O_RDONLY | O_DIRECTORY));
  return file.Sync();
}

}  // namespace cistream
