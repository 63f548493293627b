#pragma once

#include <functional>
#include <string>

#include "formats/bed_reader.h"
#include "formats/fasta_reader.h"

namespace cistream {

// Reads FASTA, a BED-like table or bigBed, whichever the content is.
Status ReadRecordFile(InputFile file, const std::function<Status(const FastaPiece&)>& visit_sequence,
                      const BedVisitor& visit_row);

}  // namespace cistream
