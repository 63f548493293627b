#include "formats/two_bit.h"

#include <deque>
#include <limits>
#include <vector>

#include "base/bytes.h"
#include "formats/fasta_reader.h"
#include "formats/two_bit_record.h"

namespace cistream {
namespace {

constexpr std::uint32_t kTwoBitMagic = 0x1A412743;
constexpr std::size_t kTwoBitHeaderSize = 16;

class PackedGenome : public Genome {
 public:
  PackedGenome(ContigList contigs, std::vector<TwoBitRecord> records, std::shared_ptr<const void> owner)
      : Genome(std::move(contigs)), records_(std::move(records)), owner_(std::move(owner)) {}

  using Genome::Read;
  Status Read(Locus locus, Base* out) const override {
    records_[static_cast<std::size_t>(locus.contig)].Unpack(locus.span, out);
    return Ok();
  }

  [[nodiscard]] StatusOr<std::vector<Span>> UnknownRuns(std::int32_t contig) const override {
    return records_[static_cast<std::size_t>(contig)].UnknownRuns();
  }

 private:
  std::vector<TwoBitRecord> records_;
  std::shared_ptr<const void> owner_;  // of the bytes that the records view
};

StatusOr<std::string> PackContig(const Genome& genome, std::int32_t contig, const Task& task) {
  constexpr std::int64_t kPiece = 1 << 20;
  const std::int64_t length = genome.contigs()[contig].length;
  TwoBitPacker packer;
  for (std::int64_t start = 0; start < length; start += kPiece) {
    RETURN_IF_ERROR(task.Check());
    ASSIGN_OR_RETURN(const auto bases, genome.Read({contig, {start, std::min(length, start + kPiece)}}));
    packer.Append(bases);
  }
  return packer.Finish();
}

}  // namespace

bool HasTwoBitMagic(std::string_view start) { return MagicOf(start) == kTwoBitMagic; }

StatusOr<std::unique_ptr<Genome>> OpenTwoBit(const SharedBytes& file) {
  const std::string_view bytes = file.bytes;
  const Status damaged = BadInput("the 2bit file is damaged or cut short");
  if (bytes.size() < kTwoBitHeaderSize || !HasTwoBitMagic(bytes)) return damaged;
  const auto version = LoadBytes<std::uint32_t>(bytes, 4);
  if (version > 1) return BadInput("the 2bit file has version {}; only 0 and 1 are known", version);
  const std::size_t offset_size = version == 0 ? 4 : 8;

  ContigList contigs;
  std::vector<TwoBitRecord> records;
  std::string_view index = bytes.substr(kTwoBitHeaderSize);
  for (auto left = LoadBytes<std::uint32_t>(bytes, 8); left > 0; --left) {
    const std::size_t name_size = index.empty() ? 0 : LoadBytes<std::uint8_t>(index, 0);
    if (index.size() < 1 + name_size + offset_size) return damaged;
    const std::uint64_t offset =
        version == 0 ? LoadBytes<std::uint32_t>(index, 1 + name_size) : LoadBytes<std::uint64_t>(index, 1 + name_size);
    if (offset > bytes.size()) return damaged;
    ASSIGN_OR_RETURN(records.emplace_back(), TwoBitRecord::Parse(bytes.substr(offset)));
    RETURN_IF_ERROR(contigs.Add({std::string(index.substr(1, name_size)), records.back().length()}));
    index.remove_prefix(1 + name_size + offset_size);
  }
  return std::make_unique<PackedGenome>(std::move(contigs), std::move(records), file.owner);
}

StatusOr<std::unique_ptr<Genome>> PackFasta(LineReader& lines, const Task& task) {
  ContigList contigs;
  std::vector<TwoBitRecord> records;
  auto storage = std::make_shared<std::deque<std::string>>();
  TwoBitPacker packer;
  std::vector<Base> bases;
  RETURN_IF_ERROR(ReadFasta(lines, [&](const FastaPiece& piece) -> Status {
    RETURN_IF_ERROR(task.Check());
    bases.resize(piece.letters.size());
    EncodeBases(piece.letters, bases.data());
    packer.Append(bases);
    if (!piece.is_last && packer.length() <= kMaxContigLength) return Ok();
    RETURN_IF_ERROR(At(LineOf(lines.name(), piece.line), contigs.Add({std::string(piece.name), packer.length()})));
    ASSIGN_OR_RETURN(records.emplace_back(), TwoBitRecord::Parse(storage->emplace_back(packer.Finish())));
    return Ok();
  }));
  return std::make_unique<PackedGenome>(std::move(contigs), std::move(records), std::move(storage));
}

Status WriteTwoBit(const Genome& genome, ByteSink& sink, const Task& task) {
  const ContigList& contigs = genome.contigs();
  // Version 1 has 64-bit offsets, but older readers lack it. Runs of lower case take up to another eighth of a byte per
  // base in real genomes, so this leaves room.
  const bool wide = contigs.total_length() > 8'000'000'000;
  std::string head;
  AppendBytes(head, kTwoBitMagic, std::uint32_t{wide}, contigs.size(), std::uint32_t{0});
  std::uint64_t offset = head.size();
  for (const Contig& contig : contigs) offset += 1 + contig.name.size() + (wide ? 8 : 4);

  for (std::int32_t contig = 0; contig < contigs.size(); ++contig) {
    AppendBytes(head, static_cast<std::uint8_t>(contigs[contig].name.size()));
    head += contigs[contig].name;
    if (wide) {
      AppendBytes(head, offset);
    } else if (offset <= std::numeric_limits<std::uint32_t>::max()) {
      AppendBytes(head, static_cast<std::uint32_t>(offset));
    } else {
      return BadInput("the genome changes case too often to be stored as 2bit; put it in upper case");
    }
    ASSIGN_OR_RETURN(const std::string record, PackContig(genome, contig, task));
    RETURN_IF_ERROR(sink.WriteAt(offset, record));
    offset += record.size();
  }
  return sink.WriteAt(0, head);
}

}  // namespace cistream
