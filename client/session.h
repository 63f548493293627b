#pragma once

#include <grpcpp/channel.h>
#include <grpcpp/client_context.h>
#include <grpcpp/support/sync_stream.h>

#include <functional>
#include <memory>
#include <string>
#include <thread>

#include "base/parallel.h"
#include "command_line.h"
#include "console.h"
#include "output.h"

namespace cistream {

// Writes one request.
template <typename Request>
using Send = std::function<Status(const Request&)>;

// A connection to the services: those of a daemon, or else the same ones hosted in this process, with no port.
class Session {
 public:
  static StatusOr<std::unique_ptr<Session>> Open(const GlobalOptions& options);

  [[nodiscard]] const GlobalOptions& options() const { return options_; }
  [[nodiscard]] bool is_remote() const { return !options_.server.empty(); }
  Console& console() { return console_; }

  // `plain` unless the user asked for JSON.
  [[nodiscard]] TableStyle Style(TableStyle plain) const { return options_.json ? TableStyle::kJson : plain; }

  // How to name a model or genome to the services. They take only UTF-8, which a local path need not be.
  std::string NameOf(const std::string& argument);

  template <typename Stub, typename Request, typename Response>
  StatusOr<Response> Call(grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&, Response*),
                          const Request& request) {
    Stub stub(channel_);
    Response response;
    RETURN_IF_ERROR(StatusOf((stub.*method)(NewContext().get(), request, &response)));
    return response;
  }

  // A call with streamed responses.
  template <typename Stub, typename Request, typename Response, typename Receive>
  Status Download(std::unique_ptr<grpc::ClientReader<Response>> (Stub::*method)(grpc::ClientContext*, const Request&),
                  const Request& request, const Receive& receive) {
    Stub stub(channel_);
    const auto context = NewContext();
    const auto stream = (stub.*method)(context.get(), request);
    const Status received = ReceiveAll<Response>(*context, *stream, receive);
    return FirstError(received, stream->Finish());
  }

  // A call with streamed requests, which produce(send) makes.
  template <typename Stub, typename Request, typename Response, typename Produce>
  StatusOr<Response> Upload(std::unique_ptr<grpc::ClientWriter<Request>> (Stub::*method)(grpc::ClientContext*,
                                                                                         Response*),
                            const Produce& produce) {
    Stub stub(channel_);
    const auto context = NewContext();
    Response response;
    const auto stream = (stub.*method)(context.get(), &response);
    const Status sent = SendAll<Request>(*context, *stream, produce);
    RETURN_IF_ERROR(FirstError(sent, stream->Finish()));
    return response;
  }

  // A call that streams both ways. `produce` runs on a thread of its own.
  template <typename Stub, typename Request, typename Response, typename Produce, typename Receive>
  Status Exchange(std::unique_ptr<grpc::ClientReaderWriter<Request, Response>> (Stub::*method)(grpc::ClientContext*),
                  const Produce& produce, const Receive& receive) {
    Stub stub(channel_);
    const auto context = NewContext();
    const auto stream = (stub.*method)(context.get());
    Status sent;
    std::jthread sender([&] { sent = SendAll<Request>(*context, *stream, produce); });
    Status status = ReceiveAll<Response>(*context, *stream, receive);
    sender.join();
    status.Update(sent);
    return FirstError(status, stream->Finish());
  }

 private:
  explicit Session(const GlobalOptions& options) : options_(options), console_(options.quiet) {}

  Status Connect();
  void HostServices();
  [[nodiscard]] std::unique_ptr<grpc::ClientContext> NewContext() const;
  [[nodiscard]] Status StatusOf(const grpc::Status& status) const;
  [[nodiscard]] Status FirstError(const Status& own, const grpc::Status& theirs) const {
    return own.ok() ? StatusOf(theirs) : own;
  }

  // A failure on this side cancels the call, so that the services never take half an input for the whole.
  template <typename Request, typename Stream, typename Produce>
  static Status SendAll(grpc::ClientContext& context, Stream& stream, const Produce& produce) {
    bool refused = false;
    const Send<Request> send = [&](const Request& request) {
      refused = !stream.Write(request);
      return refused ? Error(StatusCode::kCancelled, "the call has ended") : Ok();
    };
    const Status status = RunWithThreads(0, [&] { return produce(send); });
    if (refused) return Ok();  // the call's own status says why
    if (status.ok()) {
      stream.WritesDone();
    } else {
      context.TryCancel();
    }
    return status;
  }

  template <typename Response, typename Stream, typename Receive>
  static Status ReceiveAll(grpc::ClientContext& context, Stream& stream, const Receive& receive) {
    Status status;
    for (Response response; status.ok() && stream.Read(&response);) status = receive(response);
    if (!status.ok()) context.TryCancel();
    return status;
  }

  GlobalOptions options_;
  Console console_;
  std::shared_ptr<void> host_;
  std::shared_ptr<grpc::Channel> channel_;
  std::string token_;
  std::vector<File> held_files_;
};

}  // namespace cistream
