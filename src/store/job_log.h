#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/file.h"
#include "cistream/v1/job.pb.h"
#include "store/data_directory.h"

namespace cistream {

// The job records of a data directory, through which daemons see and cancel each other's jobs:
//   jobs/ID           a v1::Job
//   jobs/ID.cancel    a request to stop it
//   daemons/ID        locked for as long as that run of a daemon lives
// A job that has not ended and whose daemon's lock is free reads as failed, so a crash needs no repair. Thread-safe.
class JobLog {
 public:
  // Takes this daemon's lock, and removes records that have not changed for 30 days.
  static StatusOr<JobLog> Open(const DataDirectory& directory);

  [[nodiscard]] const std::string& daemon_id() const { return daemon_id_; }

  Status Write(const v1::Job& job) const;
  [[nodiscard]] StatusOr<v1::Job> Read(const std::string& id) const;
  [[nodiscard]] StatusOr<std::vector<std::string>> Ids() const;

  Status RequestCancel(const std::string& id) const;
  [[nodiscard]] bool CancelRequested(const std::string& id) const;

  void RemoveOldRecords() const;

 private:
  JobLog(std::filesystem::path root, std::string daemon_id, File lock)
      : root_(std::move(root)), daemon_id_(std::move(daemon_id)), lock_(std::move(lock)) {}

  [[nodiscard]] StatusOr<v1::Job> ReadRecord(const std::string& id) const;
  [[nodiscard]] bool IsAlive(const std::string& daemon_id) const;

  std::filesystem::path root_;
  std::string daemon_id_;
  File lock_;
};

}  // namespace cistream
