#include "formats/bbi_reader.h"

#include <bigWig.h>

#include <vector>

#include "base/bytes.h"
#include "formats/fields.h"

namespace cistream {
namespace {

Status DamagedBbi() { return BadInput("the bigWig or bigBed file is damaged or cut short"); }

// libBigWig crashes on some files that were cut short. Whole ones end with their magic number, from version 2 on.
StatusOr<std::uint32_t> CheckedMagic(const File& file) {
  ASSIGN_OR_RETURN(const SharedBytes mapped, file.Map());
  const std::string_view bytes = mapped.bytes;
  const std::uint32_t magic = MagicOf(bytes);
  if (magic != kBigWigMagic && magic != kBigBedMagic) return BadInput("this is neither a bigWig nor a bigBed file");
  if (bytes.size() < 128 || bytes.size() < 64U + 24U * LoadBytes<std::uint16_t>(bytes, 6)) return DamagedBbi();
  if (LoadBytes<std::uint16_t>(bytes, 4) >= 2 && LoadBytes<std::uint32_t>(bytes, bytes.size() - 4) != magic) {
    return DamagedBbi();
  }
  return magic;
}

}  // namespace

bool HasBigWigMagic(std::string_view start) { return MagicOf(start) == kBigWigMagic; }
bool HasBigBedMagic(std::string_view start) { return MagicOf(start) == kBigBedMagic; }

StatusOr<BbiReader> BbiReader::Open(const File& file) {
  ASSIGN_OR_RETURN(const std::uint32_t magic, CheckedMagic(file));
  std::string path = file.OwnPath();
  bigWigFile_t* const opened = magic == kBigBedMagic ? bbOpen(path.data(), nullptr) : bwOpen(path.data(), nullptr, "r");
  if (opened == nullptr) return DamagedBbi();
  BbiReader reader;
  reader.handle_ = std::shared_ptr<bigWigFile_t>(opened, bwClose);
  const bigWigHdr_t& header = *opened->hdr;
  reader.summary_ = {header.nBasesCovered, header.minVal, header.maxVal, header.sumData, header.sumSquared};
  if (magic == kBigBedMagic) {
    reader.field_count_ = std::max<int>(3, header.fieldCount);
    reader.standard_field_count_ = std::max<int>(3, header.definedFieldCount);
  }
  for (std::int64_t i = 0; i < opened->cl->nKeys; ++i) {
    if (opened->cl->chrom[i] == nullptr) return DamagedBbi();
    RETURN_IF_ERROR(reader.contigs_.Add({opened->cl->chrom[i], opened->cl->len[i]}));
  }
  return reader;
}

Status BbiReader::ReadRows(const BedVisitor& visit) {
  auto* const file = static_cast<bigWigFile_t*>(handle_.get());
  std::vector<std::string_view> columns;
  for (Contig contig : contigs_) {
    const std::unique_ptr<bbOverlappingEntries_t, decltype(&bbDestroyOverlappingEntries)> rows(
        bbGetOverlappingEntries(file, contig.name.data(), 0, static_cast<std::uint32_t>(contig.length), 1),
        bbDestroyOverlappingEntries);
    if (rows == nullptr) return DamagedBbi();
    for (std::uint32_t i = 0; i < rows->l; ++i) {
      BedRow row = {.contig = contig.name, .start = rows->start[i], .end = rows->end[i]};
      SplitFields(rows->str[i], '\t', columns);
      ReadOptionalColumns(columns, row);
      RETURN_IF_ERROR(visit(row));
    }
  }
  return Ok();
}

}  // namespace cistream
