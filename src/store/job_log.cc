#include "store/job_log.h"

#include <fcntl.h>
#include <sys/file.h>

#include <chrono>

#include "base/atomic_file.h"
#include "model/sealed_file.h"
#include "store/job.h"

namespace cistream {
namespace {

constexpr SealedFormat kJobFormat = {"cistream job", 1};
constexpr std::string_view kCancelSuffix = ".cancel";

}  // namespace

StatusOr<JobLog> JobLog::Open(const DataDirectory& directory) {
  const std::string id = RandomText(16);
  ASSIGN_OR_RETURN(File lock, File::Open(directory.root() / "daemons" / id, O_RDWR | O_CREAT | O_EXCL, 0600));
  if (TEMP_FAILURE_RETRY(flock(lock.descriptor(), LOCK_EX)) != 0) return SystemError("locking the data directory");
  JobLog log(directory.root(), id, std::move(lock));
  log.RemoveOldRecords();
  return log;
}

void JobLog::RemoveOldRecords() const {
  const auto long_ago = std::filesystem::file_time_type::clock::now() - std::chrono::days(30);
  std::error_code ignored;
  for (const char* const folder : {"jobs", "daemons"}) {
    for (const auto& entry : std::filesystem::directory_iterator(root_ / folder, ignored)) {
      if (entry.last_write_time(ignored) < long_ago && !IsAlive(entry.path().filename()))
        std::filesystem::remove(entry, ignored);
    }
  }
}

bool JobLog::IsAlive(const std::string& daemon_id) const {
  if (daemon_id == daemon_id_) return true;
  const StatusOr<File> lock = File::Open(root_ / "daemons" / daemon_id, O_RDONLY);
  return lock.ok() ? flock(lock->descriptor(), LOCK_SH | LOCK_NB) != 0 : !absl::IsNotFound(lock.status());
}

Status JobLog::Write(const v1::Job& job) const {
  return WriteFileAtomically(root_ / "jobs" / job.id(), Seal(kJobFormat, job), 0600);
}

StatusOr<v1::Job> JobLog::ReadRecord(const std::string& id) const {
  RETURN_IF_ERROR(CheckName(id));
  const StatusOr<std::string> bytes = ReadSmallFile(root_ / "jobs" / id, 1 << 20);
  if (absl::IsNotFound(bytes.status())) return Error(StatusCode::kNotFound, "there is no job {}", id);
  RETURN_IF_ERROR(bytes.status());
  v1::Job job;
  if (const Status read = Unseal(kJobFormat, *bytes, job); !read.ok()) {
    job.Clear();
    job.set_id(id);
    EndJob(job, Error(StatusCode::kDataLoss, "the job's record cannot be read: {}", MessageOf(read)));
  }
  return job;
}

StatusOr<v1::Job> JobLog::Read(const std::string& id) const {
  ASSIGN_OR_RETURN(v1::Job job, ReadRecord(id));
  if (HasEnded(job) || IsAlive(job.daemon())) return job;
  ASSIGN_OR_RETURN(job, ReadRecord(id));  // it may have ended just before its daemon did
  if (!HasEnded(job))
    EndJob(job, Error(StatusCode::kAborted, "the daemon died before the job had ended; submit it again"));
  return job;
}

StatusOr<std::vector<std::string>> JobLog::Ids() const {
  ASSIGN_OR_RETURN(std::vector<std::string> names, NamesIn(root_ / "jobs"));
  std::erase_if(names, [](const std::string& name) { return name.ends_with(kCancelSuffix); });
  return names;
}

Status JobLog::RequestCancel(const std::string& id) const {
  return File::Open(root_ / "jobs" / (id + std::string(kCancelSuffix)), O_WRONLY | O_CREAT, 0600).status();
}

bool JobLog::CancelRequested(const std::string& id) const {
  std::error_code ignored;
  return std::filesystem::exists(root_ / "jobs" / (id + std::string(kCancelSuffix)), ignored);
}

}  // namespace cistream
