#pragma once

#include <memory>
#include <string>

#include "dna/genome.h"

namespace cistream {

// A genome that reads only what is asked for from a plain or BGZF FASTA file, through the indexes that `samtools faidx`
// leaves beside it. Null if they are missing, or do not describe this file.
//
// htslib's own faidx reads a letter at a time, which would take longer than scanning it.
std::unique_ptr<Genome> OpenIndexedFasta(const std::string& path);

}  // namespace cistream
