#include "dna/genome.h"

#include <algorithm>
#include <numeric>

#include "base/parallel.h"
#include "base/text.h"

namespace cistream {
namespace {

// What the UCSC and Ensembl spellings of a name have in common.
std::string PlainName(std::string_view name) {
  if (Lowercase(name.substr(0, 3)) == "chr") name.remove_prefix(3);
  return std::string(name == "MT" ? "M" : name);
}

}  // namespace

Status ContigList::Add(Contig contig) {
  const bool printable = std::ranges::all_of(contig.name, [](char letter) {
    return letter > ' ' && letter < 127 && letter != '<' && letter != '>';  // browsers put names into HTML as they are
  });
  if (contig.name.empty() || contig.name.size() > kMaxContigName || !printable) {
    return BadInput("the contig name {} must have 1 to {} printable ASCII characters, and no < or >",
                    Quoted(contig.name), kMaxContigName);
  }
  if (contig.length < 0 || contig.length > kMaxContigLength) {
    return BadInput("contig {} is past the limit of {} bases; split it", contig.name, kMaxContigLength);
  }
  total_length_ += contig.length;
  if (contigs_.size() == kMaxContigs || total_length_ > kMaxGenomeLength) {
    return BadInput("the genome is past the limit of {} contigs and {} bases", kMaxContigs, kMaxGenomeLength);
  }
  if (const auto twin = by_plain_name_.equal_range(PlainName(contig.name)); std::any_of(
          twin.first, twin.second, [&](const auto& entry) { return (*this)[entry.second].name == contig.name; })) {
    return BadInput("two contigs are named {}; a genome's names must differ", contig.name);
  }
  by_plain_name_.emplace(PlainName(contig.name), size());
  contigs_.push_back(std::move(contig));
  return Ok();
}

StatusOr<std::int32_t> ContigList::Find(std::string_view name) const {
  const auto [first, last] = by_plain_name_.equal_range(PlainName(name));
  for (auto entry = first; entry != last; ++entry) {
    if ((*this)[entry->second].name == name) return entry->second;
  }
  if (first == last) {
    return BadInput("the genome has no contig {} (its {} {}); is it the right assembly?", Quoted(name),
                    size() == 1 ? "only contig is" : "first contig is",
                    contigs_.empty() ? "missing" : contigs_[0].name);
  }
  if (std::next(first) != last) {
    return BadInput("{} could be contig {} or {}; use the genome's spelling", Quoted(name), (*this)[first->second].name,
                    (*this)[std::next(first)->second].name);
  }
  return first->second;
}

StatusOr<Locus> ContigList::Locate(std::string_view name, std::int64_t start, std::optional<std::int64_t> end) const {
  ASSIGN_OR_RETURN(const std::int32_t index, Find(name));
  const std::int64_t length = (*this)[index].length;
  const Span span = {start, end.value_or(length)};
  if (span.end > length) {
    return BadInput("{}:{}-{} runs past the end of the contig, which has {} bases; is it the right assembly?", name,
                    span.start, span.end, length);
  }
  if (span.start < 0 || span.start >= span.end) {
    return BadInput("{}:{}-{} holds no bases; the start must be 0 or more, and less than the end", name, span.start,
                    span.end);
  }
  return Locus{index, span};
}

std::vector<std::int32_t> ContigList::InNameOrder() const {
  std::vector<std::int32_t> order(contigs_.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::int32_t index) -> const std::string& { return (*this)[index].name; });
  return order;
}

StatusOr<std::vector<Base>> Genome::Read(Locus locus) const {
  std::vector<Base> bases(locus.span.size());
  RETURN_IF_ERROR(Read(locus, bases.data()));
  return bases;
}

StatusOr<std::vector<Span>> Genome::UnknownRuns(std::int32_t contig) const {
  ASSIGN_OR_RETURN(const std::vector<Base> bases, Read({contig, {0, contigs_[contig].length}}));
  return FlaggedRuns(bases, kUnknown);
}

Status Genome::ReadAll(std::span<const Locus> loci, SequenceSet& out, const Task& task) const {
  std::vector<std::pair<Locus, std::size_t>> reads;
  std::size_t total = out.bases().size();
  for (const Locus& locus : loci) total += locus.span.size();
  out.Reserve(total);
  for (const Locus& locus : loci) {
    reads.emplace_back(locus, out.size());
    out.AddBlank(locus.span.size());
  }
  std::ranges::sort(reads);
  return ParallelTry(reads.size(), 256, [&](std::size_t i) -> Status {
    RETURN_IF_ERROR(task.Check());
    return Read(reads[i].first, out.Edit(reads[i].second).data());
  });
}

}  // namespace cistream
