#include "formats/bbi_reader.h"

#include <bigWig.h>
#include <libdeflate.h>

#include <vector>

#include "base/bytes.h"
#include "formats/fields.h"

namespace cistream {
namespace {

Status DamagedBbi() { return BadInput("the bigWig or bigBed file is damaged or cut short"); }

// libBigWig trusts every count and offset, and crashes on bad ones. So a file is first walked whole, and each block's
// checksum checked.
class BbiChecker {
 public:
  explicit BbiChecker(std::string_view file) : file_(file) {}

  bool IsSound() {
    if (!Has(0, 128) || !Has(64, U64{24} * At<U16>(6)) || !Has(At<U64>(44), 40)) return false;
    if (At<U16>(4) >= 2 && At<U32>(file_.size() - 4) != MagicOf(file_)) return false;
    const auto contigs = DecodeContigTree(file_);
    if (!contigs.ok() || At<U32>(52) > kLargestBlock) return false;
    block_.resize(At<U32>(52));
    bool sound = IsSoundIndex(At<U64>(24));
    for (U64 level = 0; sound && level < At<U16>(6); ++level) sound = IsSoundIndex(At<U64>(64 + 24 * level + 16));
    return sound;
  }

 private:
  static constexpr U32 kLargestBlock = 1 << 28;

  [[nodiscard]] bool Has(U64 offset, U64 size) const { return offset <= file_.size() && size <= file_.size() - offset; }

  template <typename T>
  [[nodiscard]] T At(U64 offset) const {
    return LoadBytes<T>(file_, offset);
  }

  bool IsSoundIndex(U64 offset) {
    if (!Has(offset, 48) || At<U32>(offset) != kBlockIndexMagic) return false;
    std::vector<U64> nodes = {offset + 48};
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      const U64 node = nodes[i];
      if (!Has(node, 4) || nodes.size() > file_.size() / 24) return false;
      const bool is_leaf = file_[node] != 0;
      const U64 slot_size = is_leaf ? 32 : 24;
      const U64 slots = At<U16>(node + 2);
      if (!Has(node + 4, slots * slot_size) || (slots == 0 && At<U64>(offset + 8) > 0)) return false;
      for (U64 slot = node + 4; slot < node + 4 + slots * slot_size; slot += slot_size) {
        const auto target = At<U64>(slot + 16);
        if (is_leaf ? !IsSoundBlock(target, At<U64>(slot + 24)) : target <= node) return false;
        if (!is_leaf) nodes.push_back(target);
      }
    }
    return true;
  }

  bool IsSoundBlock(U64 offset, U64 size) {
    std::size_t inflated = 0;
    return Has(offset, size) &&
           (block_.empty() || libdeflate_zlib_decompress(inflater_.get(), file_.data() + offset, size, block_.data(),
                                                         block_.size(), &inflated) == LIBDEFLATE_SUCCESS);
  }

  std::string_view file_;
  std::string block_;
  std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> inflater_{
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor};
};

StatusOr<std::uint32_t> CheckedMagic(const File& file) {
  ASSIGN_OR_RETURN(const SharedBytes mapped, file.Map());
  const std::uint32_t magic = MagicOf(mapped.bytes);
  if (magic != kBigWigMagic && magic != kBigBedMagic) return BadInput("this is neither a bigWig nor a bigBed file");
  if (!BbiChecker(mapped.bytes).IsSound()) return DamagedBbi();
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
