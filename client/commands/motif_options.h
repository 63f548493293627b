#pragma once

#include <functional>
#include <string>
#include <vector>

#include "cistream/v1/motif.grpc.pb.h"
#include "session.h"

namespace cistream {

using MotifStub = v1::MotifService::Stub;

// A MOTIFS argument, or --library in its place.
class MotifArgument {
 public:
  // Declares it and the positional argument that follows it or, with `is_last`, comes before it.
  void Declare(Arguments& arguments, const std::string& name, const std::string& other_name,
               const std::string& other_help, bool is_last = false);

  // Reads the motifs, and returns the other argument. With `needed` false there must be none.
  StatusOr<std::string> Resolve(const Session& session, bool needed = true);

  // Reads a file of motifs, or words that are joined by commas; or with a server, names a library.
  Status Read(const std::string& argument, const Session& session);

  // Sends them in one field of requests of their own.
  template <typename Request>
  Status SendAs(v1::MotifSet* (Request::*field)(), const Send<Request>& send) const {
    for (const v1::MotifSet& batch : batches_) {
      Request request;
      *(request.*field)() = batch;
      RETURN_IF_ERROR(send(request));
    }
    return Ok();
  }

  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  std::array<std::string, 2> positionals_;
  std::string usage_;
  bool is_last_ = false;
  std::string library_;
  std::string only_;
  std::string path_;
  std::vector<v1::MotifSet> batches_;
};

// --pvalue, --gc and --pseudocount.
void DeclareSiteSettings(Arguments& arguments, v1::SiteSettings* settings);

void AddMotifScanCommands(Arguments& motifs);
void AddMotifSetCommands(Arguments& motifs);

}  // namespace cistream
