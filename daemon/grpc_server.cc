#include "grpc_server.h"

#include <grpc/support/log.h>
#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/resource_quota.h>
#include <grpcpp/security/server_credentials.h>

namespace cistream {
namespace {

StatusOr<std::shared_ptr<grpc::ServerCredentials>> CredentialsFor(const Settings& settings) {
  if (settings.tls_certificate.empty()) return grpc::InsecureServerCredentials();
  grpc::SslServerCredentialsOptions options;
  auto& pair = options.pem_key_cert_pairs.emplace_back();
  ASSIGN_OR_RETURN(pair.cert_chain, ReadSmallFile(settings.tls_certificate, 1 << 20));
  ASSIGN_OR_RETURN(pair.private_key, ReadSmallFile(settings.tls_key, 1 << 20));
  return grpc::SslServerCredentials(options);
}

}  // namespace

StatusOr<Address> GrpcAddress(const Settings& settings) {
  ASSIGN_OR_RETURN(const Address address, Address::Parse(settings.grpc));
  if (address.IsLoopback() || !settings.tls_certificate.empty() || settings.behind_proxy) return address;
  return BadInput(
      "{} is beyond loopback, where tokens would travel in the clear; give --tls-cert and --tls-key, or "
      "--behind-proxy if a proxy ends TLS",
      settings.grpc);
}

StatusOr<GrpcServer> StartGrpcServer(const Settings& settings, const Backend& backend, const Guard& guard) {
  gpr_set_log_function([](gpr_log_func_args* entry) { LogEvent("grpc library", entry->message); });
  google::protobuf::SetLogHandler(
      nullptr);  // it only reports requests that cannot be parsed, and their callers are told
  grpc::EnableDefaultHealthCheckService(true);
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();
  GrpcServer result;
  ASSIGN_OR_RETURN(result.address, GrpcAddress(settings));
  ASSIGN_OR_RETURN(const auto credentials, CredentialsFor(settings));

  grpc::ServerBuilder builder;
  int port = 0;
  builder.AddListeningPort(result.address.ToString(), credentials, &port);
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);  // or a second daemon would silently share the port
  // Pings find callers whose machines have vanished, so that their calls end.
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, 60'000);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, 120'000);
  // Each call has a thread. The spare ones answer health checks and refuse what is past the limit; and keeping some
  // pollers saves starting a thread for every call.
  builder.SetResourceQuota(grpc::ResourceQuota().SetMaxThreads(settings.max_calls + 64));
  builder.SetSyncServerOption(grpc::ServerBuilder::MAX_POLLERS, 16);
  std::vector<std::unique_ptr<grpc::experimental::ServerInterceptorFactoryInterface>> interceptors;
  interceptors.push_back(guard.ReflectionGuard());
  builder.experimental().SetInterceptorCreators(std::move(interceptors));
  result.services = RegisterServices(backend, builder);
  result.server = builder.BuildAndStart();
  if (result.server == nullptr || port == 0) {
    return Error(StatusCode::kUnavailable, "cannot listen on {} for gRPC: it is in use or not this machine's{}",
                 settings.grpc, settings.tls_key.empty() ? "" : ", or the TLS key does not fit the certificate");
  }
  result.address.port = static_cast<std::uint16_t>(port);
  return result;
}

}  // namespace cistream
