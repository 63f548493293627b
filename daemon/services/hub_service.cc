#include <set>

#include "cistream/v1/hub.grpc.pb.h"
#include "services/job_files.h"
#include "services/services.h"
#include "tracks/static_hub.h"

namespace cistream {
namespace {

StatusOr<std::string> OnlyGenomeOf(std::span<const v1::Resource> tracks) {
  std::set<std::string> genomes;
  for (const v1::Resource& track : tracks)
    genomes.insert(track.track().genomes().begin(), track.track().genomes().end());
  if (genomes.size() > 1) return BadInput("several genomes have stored tracks; give --genome");
  return genomes.empty() ? "" : *genomes.begin();
}

class HubService final : public v1::HubService::Service {
 public:
  explicit HubService(const Backend& backend) : backend_(backend) {}

  grpc::Status GetLinks(grpc::ServerContext* context, const v1::GetLinksRequest* /*request*/,
                        v1::GetLinksResponse* response) override {
    return backend_.gate.Serve(*context, "GetLinks", Access::kRead, [&](Call& /*call*/) -> Status {
      ASSIGN_OR_RETURN(const StoredCatalog* const store, backend_.Store());
      ASSIGN_OR_RETURN(*response, backend_.site->Links(store->directory()));
      return Ok();
    });
  }

  grpc::Status ExportHub(grpc::ServerContext* context, const v1::ExportHubRequest* request,
                         grpc::ServerWriter<v1::ExportHubResponse>* stream) override {
    return backend_.gate.Serve(*context, "ExportHub", Access::kRead, [&](Call& call) -> Status {
      ASSIGN_OR_RETURN(const StoredCatalog* const store, backend_.Store());
      ASSIGN_OR_RETURN(const auto resources, store->directory().List(v1::RESOURCE_KIND_TRACK));
      ASSIGN_OR_RETURN(const std::string name, request->genome().empty() ? OnlyGenomeOf(resources) : request->genome());
      std::vector<StaticTrack> tracks;
      for (const v1::Resource& resource : resources) {
        if (std::ranges::count(resource.track().genomes(), name) == 0) continue;
        ASSIGN_OR_RETURN(const DataDirectory::Stored stored, store->directory().Read(resource.kind(), resource.name()));
        tracks.push_back({resource.name(), stored.resource.track(), stored.content});
      }
      if (tracks.empty())
        return BadInput(
            "there is no stored track to export; live ones need the daemon, so store one with `cistream scan --name`");
      ASSIGN_OR_RETURN(const Versioned<Genome> genome, backend_.catalog.GetGenome(name, call));
      return WriteStaticHub(name, *genome.item, tracks, backend_.site->email,
                            SendAsHubFiles<v1::ExportHubResponse>(*stream), call);
    });
  }

 private:
  Backend backend_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeHubService(const Backend& backend) { return std::make_unique<HubService>(backend); }

}  // namespace cistream
