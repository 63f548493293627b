#include "dna/genome.h"

#include <algorithm>

#include "dna/locus_set.h"
#include "support/checks.h"

namespace cistream::test {

TEST(ContigList, AcceptsTheOtherSpellingOnlyWhereOneContigFits) {
  ContigList contigs;
  for (const char* const name : {"20", "chrM", "chr1", "1"}) Must(contigs.Add({name, 100}));
  EXPECT_EQ(Must(contigs.Find("chr20")), 0);
  EXPECT_EQ(Must(contigs.Find("MT")), 1);
  EXPECT_EQ(Must(contigs.Find("chr1")), 2);
  EXPECT_EQ(Must(contigs.Find("1")), 3);
  EXPECT_THAT(ErrorOf(contigs.Find("Chr1")), HasSubstr("could be"));
  EXPECT_THAT(ErrorOf(contigs.Find("chr2")), HasSubstr("right assembly"));
  EXPECT_THAT(ErrorOf(contigs.Add({"20", 5})), HasSubstr("two contigs"));
  EXPECT_THAT(ErrorOf(contigs.Add({"big", kMaxContigLength + 1})), HasSubstr("limit"));
}

TEST(ContigList, ChecksBothEndsOfARegion) {
  ContigList contigs;
  Must(contigs.Add({"chr1", 100}));
  EXPECT_EQ(Must(contigs.Locate("1", 0, 100)).span, (Span{0, 100}));
  EXPECT_EQ(Must(contigs.Locate("1", 99, std::nullopt)).span, (Span{99, 100}));
  EXPECT_THAT(ErrorOf(contigs.Locate("chr1", 0, 101)),
              HasSubstr("chr1:0-101 runs past the end of the contig, which has 100"));
  EXPECT_THAT(ErrorOf(contigs.Locate("chr1", -1, 5)), HasSubstr("chr1:-1-5"));
  EXPECT_THAT(ErrorOf(contigs.Locate("chr1", 5, 5)), HasSubstr("no bases"));
}

TEST(LocusSet, FindsOverlapsAsDefined) {
  ForAll(200, [](Random& random, int size) {
    const auto draw = [&] {
      const std::int64_t start = random.Below(200);
      return Locus{random.Below(3), {start, start + 1 + random.Below(10)}};
    };
    std::vector<Locus> loci(size / 2);
    std::ranges::generate(loci, draw);
    const Locus query = draw();
    EXPECT_EQ(LocusSet(loci).Overlaps(query), std::ranges::any_of(loci, [&](Locus locus) {
                return locus.contig == query.contig && locus.span.start < query.span.end &&
                       query.span.start < locus.span.end;
              }));
  });
}

}  // namespace cistream::test
