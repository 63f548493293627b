#include "services/services.h"

namespace cistream {

Services RegisterServices(const Backend& backend, grpc::ServerBuilder& builder) {
  Services services;
  for (const auto make : {MakeCatalogService, MakeHubService, MakeJobService, MakeMotifService, MakeScoringService}) {
    builder.RegisterService(services.emplace_back(make(backend)).get());
  }
  return services;
}

}  // namespace cistream
