#include "guard.h"

#include <openssl/crypto.h>

#include "absl/cleanup/cleanup.h"
#include "base/text.h"

namespace cistream {
namespace {

namespace hooks = grpc::experimental;

class ReflectionInterceptor : public hooks::Interceptor {
 public:
  ReflectionInterceptor(const Guard& guard, grpc::ServerContextBase& context) : guard_(guard), context_(context) {}

  void Intercept(hooks::InterceptorBatchMethods* batch) override {
    if (batch->QueryInterceptionHookPoint(hooks::InterceptionHookPoints::POST_RECV_INITIAL_METADATA) &&
        !guard_.CheckAccess(context_, Access::kRead).ok()) {
      context_.TryCancel();
    }
    batch->Proceed();
  }

 private:
  const Guard& guard_;
  grpc::ServerContextBase& context_;
};

class ReflectionInterceptorFactory : public hooks::ServerInterceptorFactoryInterface {
 public:
  explicit ReflectionInterceptorFactory(const Guard& guard) : guard_(guard) {}

  hooks::Interceptor* CreateServerInterceptor(hooks::ServerRpcInfo* info) override {
    const bool is_reflection =
        info->method() != nullptr && std::string_view(info->method()).starts_with("/grpc.reflection.");
    return is_reflection ? new ReflectionInterceptor(guard_, *info->server_context()) : nullptr;
  }

 private:
  const Guard& guard_;
};

}  // namespace

bool IsSecret(std::string_view given, std::string_view secret) {
  return given.size() == secret.size() && CRYPTO_memcmp(given.data(), secret.data(), secret.size()) == 0;
}

Status Guard::CheckAccess(const grpc::ServerContextBase& context, Access access) const {
  constexpr std::string_view kScheme = "bearer ";
  const auto entry = context.client_metadata().find("authorization");
  std::string_view token;
  if (entry != context.client_metadata().end()) token = {entry->second.data(), entry->second.size()};
  token = Lowercase(token.substr(0, kScheme.size())) == kScheme ? token.substr(kScheme.size()) : "";
  if (IsSecret(token, tokens_.full)) return Ok();
  if (!IsSecret(token, tokens_.read_only)) {
    return Error(
        StatusCode::kUnauthenticated,
        "the token is {}; set CISTREAM_TOKEN to the content of the file `token` in the daemon's data directory",
        token.empty() ? "missing" : "wrong");
  }
  return access == Access::kRead ? Ok() : Error(StatusCode::kPermissionDenied, "this token only reads");
}

grpc::Status Guard::Serve(grpc::ServerContext& context, std::string_view method, Access access,
                          const std::function<Status(Call&)>& handle) {
  const auto start = std::chrono::steady_clock::now();
  grpc::Status status = ToGrpcStatus(CheckAccess(context, access));
  if (status.ok()) {
    const absl::Cleanup leave = [&] { --calls_; };
    status = ++calls_ <= max_calls_
                 ? Gate::Serve(context, method, access, handle)
                 : ToGrpcStatus(Error(StatusCode::kResourceExhausted,
                                      "the daemon is serving its limit of {} calls; try again soon", max_calls_));
  }
  const auto code = static_cast<StatusCode>(status.error_code());
  const bool own_fault =
      code == StatusCode::kInternal || code == StatusCode::kDataLoss || code == StatusCode::kResourceExhausted;
  metrics_.Record({.protocol = "grpc",
                   .method = method,
                   .status = absl::StatusCodeToString(code),
                   .ok = status.ok(),
                   .peer = context.peer(),
                   .took = std::chrono::steady_clock::now() - start,
                   .error = own_fault ? status.error_message() : ""});
  return status;
}

std::unique_ptr<hooks::ServerInterceptorFactoryInterface> Guard::ReflectionGuard() const {
  return std::make_unique<ReflectionInterceptorFactory>(*this);
}

}  // namespace cistream
