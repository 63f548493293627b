#pragma once

#include <grpcpp/server.h>

#include <memory>

#include "base/address.h"
#include "guard.h"
#include "services/services.h"
#include "settings.h"

namespace cistream {

struct GrpcServer {
  Services services;
  std::unique_ptr<grpc::Server> server;
  Address address;  // with the port that was picked
};

// The address to listen on, if the settings make it safe.
StatusOr<Address> GrpcAddress(const Settings& settings);

// Serves the API with the standard health and reflection services.
StatusOr<GrpcServer> StartGrpcServer(const Settings& settings, const Backend& backend, const Guard& guard);

}  // namespace cistream
