#include <optional>

#include "cistream/v1/catalog.grpc.pb.h"
#include "services/services.h"
#include "store/intake.h"

namespace cistream {
namespace {

// Twice the letters of the largest genome; and what a protobuf message can hold.
constexpr std::int64_t kLargestUpload = 2 * kMaxGenomeLength;
constexpr std::int64_t kLargestModel = std::int64_t{2} << 30;

class CatalogService final : public v1::CatalogService::Service {
 public:
  explicit CatalogService(const Backend& backend) : backend_(backend) {}

  grpc::Status AddResource(grpc::ServerContext* context, grpc::ServerReader<v1::AddResourceRequest>* stream,
                           v1::AddResourceResponse* response) override {
    return backend_.gate.Serve(*context, "AddResource", Access::kWrite, [&](Call& call) -> Status {
      ASSIGN_OR_RETURN(StoredCatalog* const store, backend_.Store());
      ASSIGN_OR_RETURN(File file, store->directory().NewFile());
      Intake intake;
      std::int64_t received = 0;
      std::optional<std::int64_t> announced;
      RETURN_IF_ERROR(call.Receive<v1::AddResourceRequest>(
          *stream,
          [&](const v1::AddResourceRequest& first) {
            intake = {first.kind(), first.name(), first.genome()};
            return CheckResource(intake.kind, intake.name);
          },
          [&](const v1::AddResourceRequest& request) {
            if (request.has_bytes()) announced = request.bytes();
            received += std::ssize(request.data());
            const std::int64_t limit = intake.kind == v1::RESOURCE_KIND_MODEL ? kLargestModel : kLargestUpload;
            if (std::max(received, announced.value_or(0)) > limit)
              return BadInput("the file is past the limit of {} bytes", limit);
            return file.Write(request.data());
          }));
      if (announced && *announced != received)
        return BadInput("{} bytes were announced, but {} arrived", *announced, received);
      ASSIGN_OR_RETURN(*response->mutable_resource(), TakeIn(*store, intake, file, call));
      call.CopyWarningsTo(*response);
      return Ok();
    });
  }

  grpc::Status GetResource(grpc::ServerContext* context, const v1::GetResourceRequest* request,
                           grpc::ServerWriter<v1::GetResourceResponse>* stream) override {
    return backend_.gate.Serve(*context, "GetResource", Access::kRead, [&](Call& /*call*/) -> Status {
      ASSIGN_OR_RETURN(const StoredCatalog* const store, backend_.Store());
      ASSIGN_OR_RETURN(const DataDirectory::Stored stored, store->directory().Read(request->kind(), request->name()));
      v1::GetResourceResponse response;
      *response.mutable_resource() = stored.resource;
      RETURN_IF_ERROR(Call::Send(*stream, response));
      response.clear_resource();
      for (std::size_t offset = 0; offset < stored.content.bytes.size(); offset += kChunkBytes) {
        *response.mutable_data() = stored.content.bytes.substr(offset, kChunkBytes);
        RETURN_IF_ERROR(Call::Send(*stream, response));
      }
      return Ok();
    });
  }

  grpc::Status ListResources(grpc::ServerContext* context, const v1::ListResourcesRequest* request,
                             grpc::ServerWriter<v1::ListResourcesResponse>* stream) override {
    return backend_.gate.Serve(*context, "ListResources", Access::kRead, [&](Call& /*call*/) -> Status {
      ASSIGN_OR_RETURN(const StoredCatalog* const store, backend_.Store());
      ASSIGN_OR_RETURN(const std::vector<v1::Resource> resources, store->directory().List(request->kind()));
      v1::ListResourcesResponse response;
      for (const v1::Resource& resource : resources) {
        *response.mutable_resource() = resource;
        RETURN_IF_ERROR(Call::Send(*stream, response));
      }
      return Ok();
    });
  }

  grpc::Status RemoveResource(grpc::ServerContext* context, const v1::RemoveResourceRequest* request,
                              v1::RemoveResourceResponse* /*response*/) override {
    return backend_.gate.Serve(*context, "RemoveResource", Access::kWrite, [&](Call& /*call*/) -> Status {
      ASSIGN_OR_RETURN(StoredCatalog* const store, backend_.Store());
      return store->Remove(request->kind(), request->name());
    });
  }

 private:
  Backend backend_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeCatalogService(const Backend& backend) {
  return std::make_unique<CatalogService>(backend);
}

}  // namespace cistream
