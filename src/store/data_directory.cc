#include "store/data_directory.h"

#include <fcntl.h>
#include <google/protobuf/util/time_util.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <random>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "base/atomic_file.h"
#include "base/text.h"
#include "model/sealed_file.h"
#include "store/catalog.h"

namespace cistream {
namespace {

constexpr SealedFormat kEntryFormat = {"cistream catalog entry", 1};
constexpr std::string_view kLayout = "cistream data directory, format 1\n";
constexpr std::array kKinds = {v1::RESOURCE_KIND_GENOME, v1::RESOURCE_KIND_MODEL, v1::RESOURCE_KIND_SIGNAL,
                               v1::RESOURCE_KIND_TRACK, v1::RESOURCE_KIND_LIBRARY};

Status MakePrivateFolder(const std::filesystem::path& folder) {
  if (mkdir(folder.c_str(), 0700) == 0) return SyncFolder(folder / "..");
  return errno == EEXIST ? Ok() : SystemError(folder.string());
}

Status CheckKind(v1::ResourceKind kind) {
  return KindName(kind).empty() ? BadInput("the kind of resource is missing") : Ok();
}

Status NoSuchResource(v1::ResourceKind kind, const std::string& name) {
  return Error(StatusCode::kNotFound, "the daemon has no {0} named {1}; `cistream {0} list` shows what it has",
               KindName(kind), name);
}

Status DamagedResource(v1::ResourceKind kind, const std::string& name, std::string_view cause) {
  return Error(StatusCode::kDataLoss, "the stored {} {} is damaged ({}); add it again", KindName(kind), name, cause);
}

void RemoveTemporaryFiles(const std::filesystem::path& folder) {
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(folder, ignored)) {
    if (entry.path().filename().string().starts_with(kTemporaryPrefix)) std::filesystem::remove(entry, ignored);
  }
}

}  // namespace

std::filesystem::path DefaultDataDirectory() {
  if (const std::string chosen = EnvironmentVariable("CISTREAM_DATA"); !chosen.empty()) return chosen;
  return std::filesystem::path(EnvironmentVariable("HOME")) / ".local/share/cistream";
}

std::string_view KindName(v1::ResourceKind kind) {
  constexpr std::array<std::string_view, 6> kNames = {"", "genome", "model", "signal", "track", "library"};
  return v1::ResourceKind_IsValid(kind) ? kNames[kind] : "";
}

Status CheckName(std::string_view name) {
  const auto is_plain = [](char letter) { return absl::ascii_isalnum(static_cast<unsigned char>(letter)); };
  const auto is_allowed = [&](char letter) {
    return is_plain(letter) || std::string_view("._+-").find(letter) != std::string_view::npos;
  };
  if (InRange(name.size(), 1U, 100U) && is_plain(name[0]) && std::ranges::all_of(name, is_allowed)) return Ok();
  return BadInput(
      "{} is not a name: a daemon knows things by registered names, not paths, of 1 to 100 letters, digits, "
      "'.', '_', '+' and '-' that start with a letter or a digit",
      Quoted(name));
}

Status CheckResource(v1::ResourceKind kind, std::string_view name) {
  RETURN_IF_ERROR(CheckKind(kind));
  return CheckName(name);
}

StatusOr<std::vector<std::string>> NamesIn(const std::filesystem::path& folder) {
  std::error_code error;
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
    if (std::string name = entry.path().filename(); !name.starts_with('.')) names.push_back(std::move(name));
  }
  if (error) return Error(StatusCode::kInternal, "{}: {}", folder.string(), error.message());
  std::ranges::sort(names);
  return names;
}

std::string RandomText(std::size_t digits) {
  std::random_device source("/dev/urandom");
  std::string text;
  while (text.size() < digits) text += fmt::format("{:08x}", source());
  return text.substr(0, digits);
}

StatusOr<DataDirectory> DataDirectory::Open(const std::filesystem::path& root) {
  std::error_code ignored;
  std::filesystem::path path = std::filesystem::absolute(root, ignored).lexically_normal();
  if (!path.has_filename()) path = path.parent_path();
  std::filesystem::create_directories(path.parent_path(), ignored);
  RETURN_IF_ERROR(MakePrivateFolder(path));
  const DataDirectory directory(path);
  ASSIGN_OR_RETURN(const File lock, directory.Lock());

  const StatusOr<SharedBytes> layout = MapFile(path / "format");
  if (layout.ok() && layout->bytes != kLayout) {
    return Error(StatusCode::kFailedPrecondition,
                 "{} is not a data directory that this version reads: its format is {}", path.string(),
                 Quoted(Trimmed(layout->bytes)));
  }
  // Old files get removed from these, which must never happen to folders that are someone else's.
  for (const char* const folder : {"objects", "jobs", "daemons", "surveys", "staged"}) {
    if (layout.ok() || !std::filesystem::exists(path / folder, ignored)) continue;
    return BadInput("{} has a folder {} but is not a data directory; choose an empty one", path.string(), folder);
  }
  if (!layout.ok()) RETURN_IF_ERROR(WriteFileAtomically(path / "format", kLayout));

  for (const char* const folder : {"jobs", "daemons", "surveys", "registered"})
    RETURN_IF_ERROR(MakePrivateFolder(path / folder));
  std::vector<std::filesystem::path> folders = {path / "objects", path / "names"};
  for (const v1::ResourceKind kind : kKinds) folders.push_back(path / "names" / KindName(kind));
  for (const auto& folder : folders) {
    RETURN_IF_ERROR(MakePrivateFolder(folder));
    RemoveTemporaryFiles(folder);
  }
  directory.RemoveUnnamedObjects();
  return directory;
}

// Held while names and objects change, so that no object is removed between getting stored and getting its name.
StatusOr<File> DataDirectory::Lock() const {
  ASSIGN_OR_RETURN(File lock, File::Open(root_ / "lock", O_RDWR | O_CREAT, 0600));
  if (TEMP_FAILURE_RETRY(flock(lock.descriptor(), LOCK_EX)) != 0) return SystemError("locking the data directory");
  RETURN_IF_ERROR(FinishCommit());
  return lock;
}

StatusOr<std::string> DataDirectory::EntryPath(v1::ResourceKind kind, const std::string& name) const {
  RETURN_IF_ERROR(CheckResource(kind, name));
  return fmt::format("{}/names/{}/{}", root_.native(), KindName(kind), name);
}

StatusOr<File> DataDirectory::NewFile() const {
  ASSIGN_OR_RETURN(File file, File::Unnamed(root_ / "objects"));
  file.NameInErrors("writing to the data directory");
  return file;
}

Status DataDirectory::Keep(std::span<Addition> additions) const {
  for (auto& [file, resource] : additions) {
    RETURN_IF_ERROR(CheckResource(resource.kind(), resource.name()));
    ASSIGN_OR_RETURN(const SharedBytes content, file->Map());
    resource.set_version(VersionOf(content.bytes));
    resource.set_bytes(std::ssize(content.bytes));
    *resource.mutable_added() = google::protobuf::util::TimeUtil::GetCurrentTime();
    RETURN_IF_ERROR(file->Sync());
  }
  ASSIGN_OR_RETURN(const File lock, Lock());
  const bool replaces = std::ranges::any_of(additions, [&](const Addition& addition) {
    return !absl::IsNotFound(Find(addition.resource.kind(), addition.resource.name()).status());
  });
  const Status staged = Stage(additions);
  RETURN_IF_ERROR(FinishCommit());
  if (replaces || !staged.ok()) RemoveUnnamedObjects();
  return staged;
}

// All that needs space on the disk happens before the rename.
Status DataDirectory::Stage(std::span<Addition> additions) const {
  std::error_code ignored;
  std::filesystem::remove_all(root_ / "staged", ignored);
  RETURN_IF_ERROR(MakePrivateFolder(root_ / "staged"));
  for (const auto& [file, resource] : additions) {
    RETURN_IF_ERROR(Publish(*file, root_ / "objects" / resource.version()));
    RETURN_IF_ERROR(
        WriteFileAtomically(root_ / "staged" / fmt::format("{}.{}", KindName(resource.kind()), resource.name()),
                            Seal(kEntryFormat, resource), 0600));
  }
  if (rename((root_ / "staged").c_str(), (root_ / "committed").c_str()) != 0) return SystemError(root_.string());
  return SyncFolder(root_);
}

// Needs the lock. Whoever takes it next completes what a crash interrupted.
Status DataDirectory::FinishCommit() const {
  const StatusOr<std::vector<std::string>> entries = NamesIn(root_ / "committed");
  if (!entries.ok()) return Ok();
  for (const std::string& entry : *entries) {
    const std::filesystem::path folder = root_ / "names" / entry.substr(0, entry.find('.'));
    if (rename((root_ / "committed" / entry).c_str(), (folder / entry.substr(entry.find('.') + 1)).c_str()) != 0)
      return SystemError(folder.string());
    RETURN_IF_ERROR(SyncFolder(folder));
  }
  rmdir((root_ / "committed").c_str());
  return Ok();
}

std::string DataDirectory::StampOf(const v1::Resource& resource) const {
  struct stat facts{};
  stat((root_.native() + "/objects/" + resource.version()).c_str(), &facts);
  return fmt::format("{} {} {} {}.{}", resource.version(), facts.st_ino, facts.st_size, facts.st_mtim.tv_sec,
                     facts.st_mtim.tv_nsec);
}

StatusOr<v1::Resource> DataDirectory::Find(v1::ResourceKind kind, const std::string& name) const {
  constexpr std::size_t kLargestEntry = 1 << 20;
  ASSIGN_OR_RETURN(const auto entry, EntryPath(kind, name));
  const StatusOr<std::string> bytes = ReadSmallFile(entry, kLargestEntry);
  if (!bytes.ok()) return absl::IsNotFound(bytes.status()) ? NoSuchResource(kind, name) : bytes.status();
  v1::Resource resource;
  const Status read = Unseal(kEntryFormat, *bytes, resource);
  if (absl::IsFailedPrecondition(read)) return At(name, read);
  if (!read.ok() || !CheckName(resource.version()).ok()) return DamagedResource(kind, name, "its entry is unreadable");
  return resource;
}

StatusOr<DataDirectory::Stored> DataDirectory::Read(v1::ResourceKind kind, const std::string& name) const {
  for (std::optional<File> lock;;) {
    ASSIGN_OR_RETURN(v1::Resource resource, Find(kind, name));
    StatusOr<SharedBytes> content = MapFile(root_ / "objects" / resource.version());
    if (absl::IsNotFound(content.status())) {
      if (lock) return DamagedResource(kind, name, "its file is missing");
      // The name may have been replaced just now. Under the lock it cannot be again.
      ASSIGN_OR_RETURN(lock, Lock());
      continue;
    }
    lock.reset();
    RETURN_IF_ERROR(content.status());
    if (VersionOf(content->bytes) != resource.version()) return DamagedResource(kind, name, "its file has changed");
    return Stored{std::move(resource), *std::move(content)};
  }
}

StatusOr<std::vector<v1::Resource>> DataDirectory::List(v1::ResourceKind kind) const {
  RETURN_IF_ERROR(CheckKind(kind));
  ASSIGN_OR_RETURN(const std::vector<std::string> names, NamesIn(root_ / "names" / KindName(kind)));
  std::vector<v1::Resource> resources;
  for (const std::string& name : names) {
    StatusOr<v1::Resource> found = Find(kind, name);
    if (found.ok()) {
      resources.push_back(*std::move(found));
    } else if (!absl::IsNotFound(found.status()) && CheckName(name).ok()) {
      v1::Resource& damaged = resources.emplace_back();
      damaged.set_kind(kind);
      damaged.set_name(name);
      damaged.set_damage(MessageOf(found.status()));
    }
  }
  return resources;
}

Status DataDirectory::Remove(v1::ResourceKind kind, const std::string& name) const {
  ASSIGN_OR_RETURN(const auto entry, EntryPath(kind, name));
  ASSIGN_OR_RETURN(const File lock, Lock());
  if (unlink(entry.c_str()) != 0) return errno == ENOENT ? NoSuchResource(kind, name) : SystemError(entry);
  RETURN_IF_ERROR(SyncFolder(root_ / "names" / KindName(kind)));
  RemoveUnnamedObjects();
  return Ok();
}

// Needs the lock. Does nothing while any entry is unreadable, since that one may name any object.
void DataDirectory::RemoveUnnamedObjects() const {
  std::set<std::string> named;
  for (const v1::ResourceKind kind : kKinds) {
    const auto resources = List(kind);
    if (!resources.ok()) return;
    for (const v1::Resource& resource : *resources) {
      if (!resource.damage().empty()) return;
      named.insert(resource.version());
    }
  }
  for (const std::string& version : NamesIn(root_ / "objects").value_or(std::vector<std::string>())) {
    if (!named.contains(version)) unlink((root_ / "objects" / version).c_str());
  }
  for (const std::string& survey : NamesIn(root_ / "surveys").value_or(std::vector<std::string>())) {
    const std::vector<std::string> parts = absl::StrSplit(survey, '-');
    if (parts.size() < 2 || !named.contains(parts[0]) || !named.contains(parts[1]))
      unlink((root_ / "surveys" / survey).c_str());
  }
}

StatusOr<std::string> DataDirectory::Secret(const std::string& name) const {
  ASSIGN_OR_RETURN(const File lock, Lock());
  if (std::error_code ignored; !std::filesystem::exists(root_ / name, ignored)) {
    RETURN_IF_ERROR(WriteFileAtomically(root_ / name, RandomText(32) + "\n", 0600));
  }
  ASSIGN_OR_RETURN(const std::string content, ReadSmallFile(root_ / name, 4096));
  if (Trimmed(content).empty())
    return BadInput("{} is empty; delete it to have a new one made", (root_ / name).string());
  return std::string(Trimmed(content));
}

}  // namespace cistream
