#pragma once

#include <memory>
#include <string_view>

#include "base/file.h"
#include "base/task.h"
#include "dna/genome.h"
#include "formats/line_reader.h"

namespace cistream {

// Whether a file that starts with these bytes is 2bit.
bool HasTwoBitMagic(std::string_view start);

// A genome that reads from the bytes of a 2bit file.
StatusOr<std::unique_ptr<Genome>> OpenTwoBit(const SharedBytes& file);

// Reads a whole FASTA file into memory, at two bits per base.
StatusOr<std::unique_ptr<Genome>> PackFasta(LineReader& lines, const Task& task);

// Writes any genome as 2bit. The same sequences always give the same bytes.
Status WriteTwoBit(const Genome& genome, ByteSink& sink, const Task& task);

}  // namespace cistream
