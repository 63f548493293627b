#include "analysis/variant.h"

#include "support/checks.h"
#include "support/dna.h"
#include "support/files.h"
#include "support/models.h"

namespace cistream::test {
namespace {

StatusOr<Substitution> Normalised(const Genome& genome, std::int64_t position, const std::string& ref,
                                  const std::string& alt) {
  v1::Variant variant;
  variant.set_contig("a");
  variant.set_position(position);
  variant.set_ref(ref);
  variant.set_alt(alt);
  return NormaliseVariant(variant, genome);
}

}  // namespace

TEST(Variant, EverySpellingOfAnIndelComesOutTheSame) {
  const auto genome = GenomeOf({{"a", "GT" + ReplaceAll(std::string(100, 'x'), "x", "ca") + "GG"}});
  for (const auto& [position, ref, alt] :
       {std::tuple(2, "TCA", "T"), {200, "ACA", "A"}, {101, "CACAC", "CAC"}, {201, "CAG", "G"}}) {
    const Substitution deletion = Must(Normalised(*genome, position, ref, alt));
    EXPECT_EQ(deletion.locus.span, (Span{2, 4}));
    EXPECT_THAT(deletion.alternative, IsEmpty());
  }
  const Substitution insertion = Must(Normalised(*genome, 201, "C", "CAC"));
  EXPECT_EQ(insertion.locus.span, (Span{2, 2}));
  EXPECT_EQ(DecodeBases(insertion.alternative), "CA");
  EXPECT_THAT(ErrorOf(Normalised(*genome, 1, "A", "C")), HasSubstr("the genome has \"G\" at a:1"));
  EXPECT_THAT(ErrorOf(Normalised(*genome, 1, "G", "<DEL>")), HasSubstr("letters"));
}

TEST(Variant, AllelesAreScoredBetweenTheSameFlanks) {
  const auto model = MotifModel();
  Random random(1);
  const std::string letters = RandomDna(random, 30) + std::string(World::kMotif) + RandomDna(random, 100);
  const auto genome = GenomeOf({{"a", letters}});
  const AlleleScores scores = Must(ScoreAlleles(*model->model, *genome, Must(Normalised(*genome, 35, "T", "G")), 101));
  EXPECT_EQ(scores.reference, ScoreOf(*model, letters.substr(0, 85)));
  EXPECT_EQ(scores.alternative, ScoreOf(*model, letters.substr(0, 85).replace(34, 1, "G")));
  EXPECT_LT(scores.alternative, scores.reference - 0.3);
}

}  // namespace cistream::test
