#include "formats/genome_file.h"

#include "formats/indexed_fasta.h"
#include "formats/two_bit.h"

namespace cistream {
StatusOr<std::unique_ptr<Genome>> OpenGenomeFile(const std::string& path, const std::string& name, const Task& task) {
  ASSIGN_OR_RETURN(InputFile file, InputFile::Open(path));
  file.NameInErrors(name);
  ASSIGN_OR_RETURN(const std::string start, file.Peek(4));
  if (HasTwoBitMagic(start)) {
    ASSIGN_OR_RETURN(const SharedBytes bytes, file.MapAll());
    auto genome = OpenTwoBit(bytes);
    return genome.ok() ? std::move(genome) : At(name, genome.status());
  }
  if (auto genome = OpenIndexedFasta(path)) return genome;
  LineReader lines(std::move(file));
  return PackFasta(lines, task);
}

}  // namespace cistream
