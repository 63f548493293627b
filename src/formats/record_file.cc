#include "formats/record_file.h"

#include "formats/bbi_reader.h"

namespace cistream {

Status ReadRecordFile(InputFile file, const std::function<Status(const FastaPiece&)>& visit_sequence,
                      const BedVisitor& visit_row) {
  ASSIGN_OR_RETURN(const std::string start, file.Peek(16));
  if (HasBigBedMagic(start)) {
    ASSIGN_OR_RETURN(const File copy, file.Spool());
    StatusOr<BbiReader> reader = BbiReader::Open(copy);
    return At(file.name(), reader.ok() ? reader->ReadRows(visit_row) : reader.status());
  }
  if (start.starts_with("##fileformat=VCF") || start.starts_with("##gff")) {
    return BadInput("{}: this is VCF or GFF, whose positions count from 1; convert it to BED", file.name());
  }
  LineReader lines(std::move(file));
  return StartsAsFasta(lines) ? ReadFasta(lines, visit_sequence) : ReadBed(lines, visit_row);
}

}  // namespace cistream
