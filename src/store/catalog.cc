#include "store/catalog.h"

#include <xxhash.h>

#include "formats/genome_file.h"
#include "formats/input_file.h"

namespace cistream {

StatusOr<Versioned<Genome>> FileCatalog::GetGenome(const std::string& name, const Task& task) {
  ASSIGN_OR_RETURN(std::unique_ptr<Genome> genome, OpenGenomeFile(name, name, task));
  return Versioned<Genome>{std::move(genome), ""};
}

StatusOr<Versioned<TrainedModel>> FileCatalog::GetModel(const std::string& name) {
  ASSIGN_OR_RETURN(InputFile file, InputFile::Open(name));
  ASSIGN_OR_RETURN(const SharedBytes content, file.MapAll());
  StatusOr<TrainedModel> model = DecodeModelFile(content.bytes);
  if (!model.ok()) return At(name, model.status());
  return Versioned<TrainedModel>{std::make_shared<TrainedModel>(*std::move(model)), VersionOf(content.bytes)};
}

std::string VersionOf(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

}  // namespace cistream
