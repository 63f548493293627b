#include "store/stored_catalog.h"

#include "formats/two_bit.h"

namespace cistream {

// decode(bytes) gives the item, and the memory that it takes.
template <typename T, typename Decode>
StatusOr<Versioned<T>> StoredCatalog::Get(v1::ResourceKind kind, const std::string& name, VersionCache<T>& cache,
                                          const Decode& decode) {
  const StatusOr<v1::Resource> entry = directory_.Find(kind, name);
  if (!entry.ok()) {
    cache.Forget(name);
    return entry.status();
  }
  return cache.Get(name, directory_.StampOf(*entry), [&]() -> StatusOr<typename VersionCache<T>::Loaded> {
    ASSIGN_OR_RETURN(const DataDirectory::Stored stored, directory_.Read(kind, name));
    typename VersionCache<T>::Loaded loaded = {.value = {.version = stored.resource.version()}};
    RETURN_IF_ERROR(At(name, decode(stored.content, loaded)));
    return loaded;
  });
}

StatusOr<Versioned<Genome>> StoredCatalog::GetGenome(const std::string& name, const Task& /*task*/) {
  return Get(v1::RESOURCE_KIND_GENOME, name, genomes_, [](const SharedBytes& content, auto& loaded) -> Status {
    ASSIGN_OR_RETURN(loaded.value.item, OpenTwoBit(content));
    return Ok();
  });
}

StatusOr<Versioned<TrainedModel>> StoredCatalog::GetModel(const std::string& name) {
  return Get(v1::RESOURCE_KIND_MODEL, name, models_, [](const SharedBytes& content, auto& loaded) -> Status {
    ASSIGN_OR_RETURN(TrainedModel model, DecodeModelFile(content.bytes));
    const std::size_t scores = model.held_out_positives.size() + model.held_out_negatives.size();
    loaded.bytes = static_cast<std::int64_t>(model.model->MemoryUse() + scores * sizeof(float));
    loaded.value.item = std::make_shared<TrainedModel>(std::move(model));
    return Ok();
  });
}

Status StoredCatalog::Remove(v1::ResourceKind kind, const std::string& name) {
  RETURN_IF_ERROR(directory_.Remove(kind, name));
  if (kind == v1::RESOURCE_KIND_MODEL) models_.Forget(name);
  if (kind == v1::RESOURCE_KIND_GENOME) genomes_.Forget(name);
  return Ok();
}

}  // namespace cistream
