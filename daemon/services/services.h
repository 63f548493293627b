#pragma once

#include <grpcpp/server_builder.h>

#include <memory>
#include <vector>

#include "services/backend.h"

namespace cistream {

using Services = std::vector<std::unique_ptr<grpc::Service>>;

// Registers the whole cistream.v1 API. The result must outlive the server.
[[nodiscard]] Services RegisterServices(const Backend& backend, grpc::ServerBuilder& builder);

std::unique_ptr<grpc::Service> MakeCatalogService(const Backend& backend);
std::unique_ptr<grpc::Service> MakeHubService(const Backend& backend);
std::unique_ptr<grpc::Service> MakeJobService(const Backend& backend);
std::unique_ptr<grpc::Service> MakeMotifService(const Backend& backend);
std::unique_ptr<grpc::Service> MakeScoringService(const Backend& backend);

}  // namespace cistream
