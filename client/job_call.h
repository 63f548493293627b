#pragma once

#include <map>
#include <string>

#include "cistream/v1/job.grpc.pb.h"
#include "session.h"

namespace cistream {

// Follows a job for the user: it shows progress and warnings, and writes the job's files where they were asked for.
class JobFollower {
 public:
  explicit JobFollower(Session& session) : session_(session) {}

  // Asks for a file in `delivery`, unless `path` is empty.
  Status Expect(v1::FileKind kind, const std::string& path, v1::Delivery& delivery);

  template <typename Response>
  Status Receive(const Response& response) {
    if (response.has_job()) Show(response.job());
    return response.has_file() ? outputs_.at(response.file().kind()).Write(response.file().data()) : Ok();
  }

  void Show(const v1::Job& job);

  // Commits the files, and prints the job's result unless standard output is taken; or its id, if it was detached.
  Status Finish(bool detached, bool output_taken = false);

  [[nodiscard]] const v1::Job& job() const { return job_; }

 private:
  Session& session_;
  std::map<v1::FileKind, Output> outputs_;
  v1::Job job_;
};

// The options that keep a job's result in the daemon.
void DeclareDelivery(Arguments& arguments, std::string& name, bool& detach, const std::string& kept_as);

}  // namespace cistream
