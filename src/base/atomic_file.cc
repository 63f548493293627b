#include "base/atomic_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "absl/cleanup/cleanup.h"

namespace cistream {

Status Publish(const File& unnamed, const std::filesystem::path& path) {
  RETURN_IF_ERROR(unnamed.Sync());
  const auto temporary = TemporaryPathIn(path.parent_path());
  const absl::Cleanup remove_temporary = [&] { unlink(temporary.c_str()); };
  if (linkat(AT_FDCWD, unnamed.OwnPath().c_str(), AT_FDCWD, temporary.c_str(), AT_SYMLINK_FOLLOW) != 0) {
    // Only files made with O_TMPFILE can be linked.
    struct stat facts{};
    if (fstat(unnamed.descriptor(), &facts) != 0) return SystemError(path.string());
    ASSIGN_OR_RETURN(File copy, File::Open(temporary, O_CREAT | O_EXCL | O_WRONLY, facts.st_mode & ACCESSPERMS));
    RETURN_IF_ERROR(unnamed.CopyTo(copy));
    RETURN_IF_ERROR(copy.Sync());
  }
  if (rename(temporary.c_str(), path.c_str()) != 0) return SystemError(path.string());
  return SyncFolder(path.parent_path());
}

StatusOr<AtomicFile> AtomicFile::Create(const std::filesystem::path& path, unsigned mode) {
  struct stat facts{};
  const bool exists = stat(path.c_str(), &facts) == 0;
  if (exists && S_ISDIR(facts.st_mode)) return BadInput("{} is a folder; name a file", path.string());
  const bool special = exists && !S_ISREG(facts.st_mode);
  std::error_code error;
  const auto target = special ? path : std::filesystem::weakly_canonical(std::filesystem::absolute(path, error), error);
  if (error || !target.has_filename()) return BadInput("{}: not a valid name for a file", path.string());
  StatusOr<File> file =
      special ? File::Scratch() : File::Unnamed(target.parent_path(), exists ? facts.st_mode & mode : mode);
  if (!file.ok()) return At("cannot write " + path.string(), file.status());
  file->NameInErrors(path.string());
  return AtomicFile(*std::move(file), target, special);
}

Status AtomicFile::Commit() {
  if (!special_) return Publish(file_, path_);
  ASSIGN_OR_RETURN(File destination, File::Open(path_, O_WRONLY));
  return file_.CopyTo(destination);
}

Status WriteFileAtomically(const std::filesystem::path& path, std::string_view bytes, unsigned mode) {
  ASSIGN_OR_RETURN(AtomicFile output, AtomicFile::Create(path, mode));
  RETURN_IF_ERROR(output.file().Write(bytes));
  return output.Commit();
}

}  // namespace cistream
