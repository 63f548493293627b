#pragma once

#include <memory>
#include <string>

#include "base/task.h"
#include "dna/genome.h"
#include "model/trained_model.h"

namespace cistream {

// Whoever holds one keeps that version, whatever happens to its name.
template <typename T>
struct Versioned {
  std::shared_ptr<const T> item;
  std::string version;
};

// Turns names into genomes and models. Thread-safe.
class Catalog {
 public:
  virtual ~Catalog() = default;

  virtual StatusOr<Versioned<Genome>> GetGenome(const std::string& name, const Task& task) = 0;
  virtual StatusOr<Versioned<TrainedModel>> GetModel(const std::string& name) = 0;
};

// Names are the paths of the user's files. Never give one to a service that others can reach.
class FileCatalog : public Catalog {
 public:
  StatusOr<Versioned<Genome>> GetGenome(const std::string& name, const Task& task) override;
  StatusOr<Versioned<TrainedModel>> GetModel(const std::string& name) override;
};

// A hash of a file's bytes, as 32 hexadecimal digits.
std::string VersionOf(std::string_view bytes);

}  // namespace cistream
