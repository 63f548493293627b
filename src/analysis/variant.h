#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "cistream/v1/input.pb.h"
#include "dna/genome.h"
#include "model/model.h"

namespace cistream {

// The bases of `locus` replaced by `alternative`. Either may be empty.
struct Substitution {
  Locus locus;
  std::vector<Base> alternative;
};

// Checks the reference allele against the genome, then trims and left-aligns, so that all spellings of one change come
// out the same.
StatusOr<Substitution> NormaliseVariant(const v1::Variant& variant, const Genome& genome);

struct AlleleScores {
  float reference = kNoScore;
  float alternative = kNoScore;
};

// Scores both alleles between the same window / 2 reference bases on each side, or as many as the contig has.
StatusOr<AlleleScores> ScoreAlleles(const Model& model, const Genome& genome, const Substitution& change,
                                    std::int64_t window);

}  // namespace cistream
