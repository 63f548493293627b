#pragma once

#include <memory>
#include <string>

#include "base/task.h"
#include "dna/genome.h"

namespace cistream {

// Opens 2bit or FASTA, compressed or not, and writes nothing beside it. 2bit and indexed FASTA are read on demand; the
// rest is read into memory. Messages call the file `name`.
StatusOr<std::unique_ptr<Genome>> OpenGenomeFile(const std::string& path, const std::string& name, const Task& task);

}  // namespace cistream
