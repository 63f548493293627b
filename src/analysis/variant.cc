#include "analysis/variant.h"

#include <algorithm>

#include "base/text.h"

namespace cistream {
namespace {

constexpr std::size_t kLongestAllele = 100'000;

StatusOr<std::vector<Base>> ParseAllele(std::string_view text) {
  if (text.empty() || text.size() > kLongestAllele || text.find_first_not_of("ACGTNacgtn") != std::string_view::npos) {
    return BadInput("the allele {} must be 1 to {} of the letters A, C, G, T and N", Quoted(text), kLongestAllele);
  }
  std::vector<Base> allele;
  AssignWithoutCase(EncodeBases(text), allele);
  return allele;
}

StatusOr<std::vector<Base>> ReadWithoutCase(const Genome& genome, Locus locus) {
  ASSIGN_OR_RETURN(std::vector<Base> bases, genome.Read(locus));
  AssignWithoutCase(bases, bases);
  return bases;
}

// Moves an insertion or a deletion of `allele` left for as long as the result stays the same, rotating the allele.
Status ShiftLeft(const Genome& genome, Locus& locus, std::vector<Base>& allele) {
  constexpr std::int64_t kLook = 64;
  for (std::int64_t shift = kLook; shift == kLook;) {
    const Span behind = {std::max<std::int64_t>(0, locus.span.start - kLook), locus.span.start};
    ASSIGN_OR_RETURN(std::vector<Base> before, ReadWithoutCase(genome, {locus.contig, behind}));
    for (shift = 0; !before.empty() && before.back() == allele.back() && before.back() != kUnknown; ++shift) {
      std::ranges::rotate(allele, allele.end() - 1);
      before.pop_back();
    }
    locus.span = {locus.span.start - shift, locus.span.end - shift};
  }
  return Ok();
}

}  // namespace

StatusOr<Substitution> NormaliseVariant(const v1::Variant& variant, const Genome& genome) {
  ASSIGN_OR_RETURN(std::vector<Base> reference, ParseAllele(variant.ref()));
  ASSIGN_OR_RETURN(std::vector<Base> alternative, ParseAllele(variant.alt()));
  if (variant.position() < 1 || variant.position() > kMaxContigLength) {
    return BadInput("the position {} is out of range; positions of variants count from 1", variant.position());
  }
  const std::int64_t start = variant.position() - 1;
  ASSIGN_OR_RETURN(Locus locus, genome.contigs().Locate(variant.contig(), start, start + std::ssize(reference)));
  ASSIGN_OR_RETURN(const std::vector<Base> actual, ReadWithoutCase(genome, locus));
  if (actual != reference) {
    return BadInput("the reference allele is {}, but the genome has {} at {}:{}; is it the right assembly?",
                    Quoted(variant.ref()), Quoted(DecodeBases(actual)), variant.contig(), variant.position());
  }
  while (!reference.empty() && !alternative.empty() && reference.back() == alternative.back()) {
    reference.pop_back();
    alternative.pop_back();
    --locus.span.end;
  }
  const auto [reference_rest, alternative_rest] = std::ranges::mismatch(reference, alternative);
  locus.span.start += reference_rest - reference.begin();
  reference.erase(reference.begin(), reference_rest);
  alternative.erase(alternative.begin(), alternative_rest);
  if (reference.empty() != alternative.empty()) {
    RETURN_IF_ERROR(ShiftLeft(genome, locus, reference.empty() ? alternative : reference));
  }
  return Substitution{locus, std::move(alternative)};
}

StatusOr<AlleleScores> ScoreAlleles(const Model& model, const Genome& genome, const Substitution& change,
                                    std::int64_t window) {
  const auto [contig, replaced] = change.locus;
  const Locus context = {contig,
                         {std::max<std::int64_t>(0, replaced.start - window / 2),
                          std::min(genome.contigs()[contig].length, replaced.end + window / 2)}};
  ASSIGN_OR_RETURN(std::vector<Base> bases, genome.Read(context));
  AlleleScores scores;
  ASSIGN_OR_RETURN(scores.reference, model.Score({bases, context}));
  const auto first = bases.begin() + (replaced.start - context.span.start);
  bases.insert(bases.erase(first, first + replaced.length()), change.alternative.begin(), change.alternative.end());
  ASSIGN_OR_RETURN(scores.alternative, model.Score({bases, context}));
  return scores;
}

}  // namespace cistream
