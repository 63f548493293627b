#pragma once

#include <grpcpp/support/server_interceptor.h>

#include <atomic>
#include <memory>
#include <string>

#include "metrics.h"
#include "services/call.h"

namespace cistream {

struct Tokens {
  std::string full;
  std::string read_only;
};

// Compares in constant time.
bool IsSecret(std::string_view given, std::string_view secret);

// The daemon's gate: it checks the bearer token, refuses calls past a limit, and records each one.
class Guard : public Gate {
 public:
  Guard(Tokens tokens, int max_calls, RequestMetrics& metrics)
      : tokens_(std::move(tokens)), max_calls_(max_calls), metrics_(metrics) {}

  grpc::Status Serve(grpc::ServerContext& context, std::string_view method, Access access,
                     const std::function<Status(Call&)>& handle) override;
  [[nodiscard]] Status CheckAccess(const grpc::ServerContextBase& context, Access access) const override;

  // gRPC's own reflection service does not pass through Serve. This cancels its calls if they have no token.
  [[nodiscard]] std::unique_ptr<grpc::experimental::ServerInterceptorFactoryInterface> ReflectionGuard() const;

  [[nodiscard]] int calls() const { return calls_; }

 private:
  Tokens tokens_;
  int max_calls_;
  RequestMetrics& metrics_;
  std::atomic<int> calls_ = 0;
};

}  // namespace cistream
