#include "tracks/hub_file.h"

#include <algorithm>
#include <array>
#include <vector>

#include "base/bytes.h"
#include "base/text.h"
#include "formats/bbi_layout.h"

namespace cistream {
namespace {

// Any other genome gets an assembly hub, which works too, but lacks UCSC's own tracks.
constexpr std::string_view kUcscAssemblies =
    " hg16 hg17 hg18 hg19 hg38 hs1 mm7 mm8 mm9 mm10 mm39 rn4 rn5 rn6 rn7 dm2 dm3 dm6 ce6 ce10 ce11 sacCer2 sacCer3 "
    "danRer7 "
    "danRer10 danRer11 galGal4 galGal5 galGal6 xenTro9 xenTro10 xenLae2 panTro4 panTro5 panTro6 rheMac8 rheMac10 "
    "macFas5 "
    "calJac3 calJac4 canFam3 canFam4 canFam5 canFam6 felCat9 bosTau8 bosTau9 susScr3 susScr11 oviAri4 equCab2 equCab3 ";

std::string UcscName(std::string_view name) {
  for (const auto& [other, ucsc] : {std::pair("GRCh37", "hg19"),
                                    {"GRCh38", "hg38"},
                                    {"GRCm38", "mm10"},
                                    {"GRCm39", "mm39"},
                                    {"GRCz11", "danRer11"}}) {
    if (name == other) return ucsc;
  }
  return std::string(name);
}

// A file with some of its bytes replaced, or added past its end.
class PatchedFile : public HubFile {
 public:
  // `patches` are in order, and leave no hole.
  explicit PatchedFile(SharedBytes content, std::vector<FilePiece> patches = {})
      : content_(std::move(content)), patches_(std::move(patches)) {}

  [[nodiscard]] std::uint64_t size() const override {
    return std::max(content_.bytes.size(),
                    patches_.empty() ? 0 : patches_.back().offset + patches_.back().bytes.size());
  }

  [[nodiscard]] StatusOr<std::string> Read(std::uint64_t start, std::uint64_t end) const override {
    end = std::min(end, start + (1 << 17));
    std::string bytes(content_.bytes.substr(std::min(start, content_.bytes.size()), end - start));
    bytes.resize(end - start);
    for (const FilePiece& patch : patches_) {
      const std::uint64_t from = std::max(start, patch.offset);
      const std::uint64_t to = std::min(end, patch.offset + patch.bytes.size());
      if (from < to) bytes.replace(from - start, to - from, patch.bytes, from - patch.offset, to - from);
    }
    return bytes;
  }

 private:
  SharedBytes content_;
  std::vector<FilePiece> patches_;
};

}  // namespace

std::shared_ptr<const HubFile> ServeBytes(SharedBytes content) {
  return std::make_shared<PatchedFile>(std::move(content));
}

std::shared_ptr<const HubFile> ServeText(std::string text) {
  const auto owner = std::make_shared<std::string>(std::move(text));
  return ServeBytes({*owner, owner});
}

HubAssembly::HubAssembly(std::string_view name, const ContigList& genome)
    : name_(UcscName(name)),
      is_ucsc_(kUcscAssemblies.find(" " + name_ + " ") != std::string_view::npos),
      genome_(genome) {}

std::string HubAssembly::NameOf(const Contig& contig) const {
  const StatusOr<std::int32_t> index = genome_.Find(contig.name);
  const std::string& name = index.ok() ? genome_[*index].name : contig.name;
  // Ensembl's 20, X, IV and 2L gain "chr". Its scaffolds have no such rule, and UCSC finds them by its own aliases.
  if (!is_ucsc_ || name.size() > 4 || name.starts_with("chr")) return name;
  std::string renamed = "chr" + name;
  if (name == "MT" && name_ != "hg19") renamed = "chrM";  // hg19's chrM is an older sequence
  const StatusOr<std::int32_t> other = genome_.Find(renamed);
  return other.ok() && genome_[*other].name == renamed ? name : renamed;
}

ContigList HubAssembly::Contigs() const {
  ContigList renamed;
  for (const Contig& contig : genome_) {
    if (!renamed.Add({NameOf(contig), contig.length}).ok()) return genome_;  // such as both M and MT
  }
  return renamed;
}

StatusOr<std::shared_ptr<const HubFile>> HubAssembly::ServeTrack(SharedBytes content) const {
  ASSIGN_OR_RETURN(std::vector<Contig> contigs, DecodeContigTree(content.bytes));
  bool differs = false;
  for (Contig& contig : contigs) {
    const std::string own = std::exchange(contig.name, NameOf(contig));
    differs = differs || own != contig.name;
  }
  if (!differs) return ServeBytes(std::move(content));
  const auto tree_offset = LoadBytes<U64>(content.bytes, kContigTreeField);
  const auto data_offset = LoadBytes<U64>(content.bytes, kContigTreeField + sizeof(U64));
  if (FilePiece tree = {tree_offset, EncodeContigTree(contigs, tree_offset)};
      tree_offset + tree.bytes.size() <= std::min<U64>(data_offset, content.bytes.size())) {
    return std::make_shared<PatchedFile>(std::move(content), std::vector{std::move(tree)});
  }
  // Other programs leave no room for longer names, so the new tree goes last, with the closing magic number after it.
  const U64 end = content.bytes.size();
  std::vector<FilePiece> patches = {{kContigTreeField, ""}, {end, EncodeContigTree(contigs, end)}};
  AppendBytes(patches[0].bytes, end);
  AppendBytes(patches[1].bytes, MagicOf(content.bytes));
  return std::make_shared<PatchedFile>(std::move(content), std::move(patches));
}

}  // namespace cistream
