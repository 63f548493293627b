#pragma once

#include <cstdint>
#include <string>

#include "store/catalog.h"
#include "store/data_directory.h"
#include "store/version_cache.h"

namespace cistream {

// The catalog of a data directory. Each look-up reads the name's entry, so changes by other daemons show at once.
class StoredCatalog : public Catalog {
 public:
  // `model_budget` is in bytes. Genomes are mapped, so the system pages them in and out.
  StoredCatalog(DataDirectory directory, std::int64_t model_budget)
      : directory_(std::move(directory)), models_(model_budget), genomes_(0) {}

  StatusOr<Versioned<Genome>> GetGenome(const std::string& name, const Task& task) override;
  StatusOr<Versioned<TrainedModel>> GetModel(const std::string& name) override;

  Status Remove(v1::ResourceKind kind, const std::string& name);

  [[nodiscard]] const DataDirectory& directory() const { return directory_; }
  [[nodiscard]] std::int64_t model_bytes() const { return models_.bytes(); }

 private:
  template <typename T, typename Decode>
  StatusOr<Versioned<T>> Get(v1::ResourceKind kind, const std::string& name, VersionCache<T>& cache,
                             const Decode& decode);

  DataDirectory directory_;
  VersionCache<TrainedModel> models_;
  VersionCache<Genome> genomes_;
};

}  // namespace cistream
