#include "session.h"

#include <fcntl.h>
#include <grpc/support/log.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/security/credentials.h>

#include "base/address.h"
#include "base/cgroup.h"
#include "base/text.h"
#include "services/services.h"

namespace cistream {
namespace {

struct LocalHost {
  Gate gate;
  FileCatalog catalog;
  JobQueue jobs{{.running = 1, .memory = AvailableMemory()}, std::nullopt};
  Services services;
  std::unique_ptr<grpc::Server> server;
};

// The token of a data directory belongs to the daemon on this machine, so it goes to no other.
std::string FindToken(const Address& server) {
  std::string token = EnvironmentVariable("CISTREAM_TOKEN");
  if (token.empty() && server.IsLoopback()) token = ReadSmallFile(DefaultDataDirectory() / "token", 4096).value_or("");
  return std::string(Trimmed(token));
}

}  // namespace

StatusOr<std::unique_ptr<Session>> Session::Open(const GlobalOptions& options) {
  gpr_set_log_function([](gpr_log_func_args* /*entry*/) {});  // the status of a call says the same
  std::unique_ptr<Session> session(new Session(options));
  if (session->is_remote()) {
    RETURN_IF_ERROR(session->Connect());
  } else {
    session->HostServices();
  }
  return session;
}

void Session::HostServices() {
  LimitProcessThreads(options_.threads > 0 ? options_.threads : AvailableCores());
  const auto host = std::make_shared<LocalHost>();
  grpc::ServerBuilder builder;
  host->services = RegisterServices({host->gate, host->catalog, host->jobs}, builder);
  host->server = builder.BuildAndStart();
  channel_ = host->server->InProcessChannel({});
  host_ = host;
}

Status Session::Connect() {
  ASSIGN_OR_RETURN(const Address server, Address::Parse(options_.server));
  token_ = FindToken(server);
  if (!std::ranges::all_of(token_, [](char letter) { return InRange(letter, ' ', '~'); })) {
    return BadInput("the token has characters other than printable ASCII");
  }
  grpc::SslCredentialsOptions tls;
  if (!options_.tls_ca.empty()) {
    ASSIGN_OR_RETURN(tls.pem_root_certs, ReadSmallFile(options_.tls_ca, 1 << 24));
  }
  const bool plain = options_.tls_ca.empty() && (options_.plaintext || server.IsLoopback());
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  arguments.SetInt(GRPC_ARG_SERVICE_CONFIG_DISABLE_RESOLUTION, 1);
  channel_ = grpc::CreateCustomChannel(
      "dns:///" + server.ToString(), plain ? grpc::InsecureChannelCredentials() : grpc::SslCredentials(tls), arguments);
  return Ok();
}

std::string Session::NameOf(const std::string& argument) {
  std::string name = ValidUtf8(argument);
  if (is_remote() || name == argument) return name;
  StatusOr<File> file = File::Open(argument, O_RDONLY);
  return file.ok() ? held_files_.emplace_back(*std::move(file)).OwnPath() : name;
}

std::unique_ptr<grpc::ClientContext> Session::NewContext() const {
  auto context = std::make_unique<grpc::ClientContext>();
  if (!token_.empty()) context->AddMetadata("authorization", "Bearer " + token_);
  if (options_.threads > 0) context->AddMetadata(kThreadsKey, std::to_string(options_.threads));
  return context;
}

Status Session::StatusOf(const grpc::Status& status) const {
  const Status converted(static_cast<StatusCode>(status.error_code()), status.error_message());
  return absl::IsUnavailable(converted) ? At("no answer from a daemon at " + options_.server, converted) : converted;
}

}  // namespace cistream
