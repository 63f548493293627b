#pragma once

#include <google/protobuf/message.h>
#include <grpcpp/server_context.h>
#include <grpcpp/support/sync_stream.h>

#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "base/file.h"
#include "base/task.h"

namespace cistream {

// Metadata with which a caller caps the threads of its call.
inline constexpr const char* kThreadsKey = "cistream-threads";

// Files travel in messages of this size.
inline constexpr std::size_t kChunkBytes = 1 << 18;

Status ForEachChunk(const File& file, const std::function<Status(std::string)>& send);

// One RPC, as a task that ends when the caller goes or its deadline passes.
class Call : public Task {
 public:
  explicit Call(grpc::ServerContext& context) : context_(context) {}

  [[nodiscard]] bool Cancelled() const override;
  void Warn(const std::string& message) override;

  // 0 if the caller set no cap.
  [[nodiscard]] int threads() const;

  template <typename Response>
  void CopyWarningsTo(Response& response) const {
    const std::scoped_lock lock(mutex_);
    for (const std::string& warning : warnings_) response.add_warnings(warning);
  }

  // Sends the warnings in a last message, if there are any.
  template <typename Response, typename Stream>
  Status SendWarnings(Stream& stream) const {
    Response response;
    CopyWarningsTo(response);
    return response.warnings().empty() ? Ok() : Send(stream, response);
  }

  // Blocks while the caller is not reading.
  template <typename Stream, typename Message>
  static Status Send(Stream& stream, const Message& message) {
    return stream.Write(message) ? Ok() : Gone();
  }

  // Calls take(request) for each request of a stream.
  template <typename Request, typename Stream, typename Take>
  Status ReceiveEach(Stream& stream, const Take& take) {
    Request request;
    for (Mark(request); stream.Read(&request); Mark(request)) RETURN_IF_ERROR(take(request));
    // A read fails alike at the end, for a caller that died, and on a message that cannot be parsed.
    if (IsBroken()) return Gone();
    return IsMarked(request) ? Ok() : BadInput("a request could not be parsed; its strings must be UTF-8");
  }

  // The same for a stream that must have a request, calling start(request) before it takes the first.
  template <typename Request, typename Stream>
  Status Receive(Stream& stream, const std::function<Status(const Request&)>& start,
                 const std::function<Status(const Request&)>& take) {
    bool started = false;
    RETURN_IF_ERROR(ReceiveEach<Request>(stream, [&](const Request& request) -> Status {
      if (!std::exchange(started, true)) RETURN_IF_ERROR(start(request));
      return take(request);
    }));
    return started ? Ok() : BadInput("the call has no request");
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr auto kPollInterval = std::chrono::milliseconds(10);

  // Parsing clears a message first, so a mark that is still there shows that nothing arrived.
  static void Mark(google::protobuf::Message& message);
  static bool IsMarked(const google::protobuf::Message& message);

  static Status Gone() { return Error(StatusCode::kCancelled, "the caller has gone"); }
  [[nodiscard]] bool IsBroken() const;

  grpc::ServerContext& context_;
  mutable std::atomic<Clock::time_point> next_poll_ = Clock::now() + kPollInterval;
  mutable std::atomic<bool> cancelled_ = false;
  mutable std::mutex mutex_;
  std::vector<std::string> warnings_;
};

enum class Access : std::uint8_t { kRead, kWrite };

// What every RPC passes through. The base class lets all in; the daemon's checks tokens and load, and keeps a log.
class Gate {
 public:
  virtual ~Gate() = default;

  virtual grpc::Status Serve(grpc::ServerContext& context, std::string_view method, Access access,
                             const std::function<Status(Call&)>& handle);

  // For a call that turns out to change something once its request is read.
  [[nodiscard]] virtual Status CheckAccess(const grpc::ServerContextBase& /*context*/, Access /*access*/) const {
    return Ok();
  }
};

grpc::Status ToGrpcStatus(const Status& status);

}  // namespace cistream
