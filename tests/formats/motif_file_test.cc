#include <map>

#include "support/checks.h"
#include "support/files.h"
#include "support/motifs.h"

namespace cistream::test {
namespace {

StatusOr<std::vector<Motif>> MotifsOfText(const std::string& text) { return ReadMotifFile(Folder().Write("m", text)); }

}  // namespace

TEST(MotifFile, EachLayoutGivesTheSameMatrix) {
  for (const std::string text : {
           ">M1\tOne\nA [ 10 0 5 ]\nC [ 0 20 5 ]\nG [10 0 5]\nT [ 0 0 5 ]\n",
           ">M1 One\n10 0 10 0\n0 20 0 0\n5 5 5 5\n",
           ">M1 One\n10 0 5\n0 20 5\n10 0 5\n0 0 5",
           "AC M1\nXX\nID One\nPO A C G T\n01 10 0 10 0 R\n02 0 20 0 0 C\n03 5 5 5 5 N\nXX\n//\n",
           "MEME\nMOTIF M1 One\nletter-probability matrix: w= 3 nsites= 20\n.5 0 .5 0\n0 1 0 0\n.25 .25 .25 .25\n",
       }) {
    for (const std::string& saved : {text, "\xEF\xBB\xBF" + ReplaceAll(text, "\n", " \r\n"), Compress(text, "wg")}) {
      const std::vector<Motif> motifs = Must(MotifsOfText(saved));
      ASSERT_EQ(motifs.size(), 1) << text;
      EXPECT_EQ(motifs[0].id + " " + motifs[0].name, "M1 One") << text;
      EXPECT_THAT(motifs[0].counts,
                  ElementsAre(MotifColumn{10, 0, 10, 0}, MotifColumn{0, 20, 0, 0}, MotifColumn{5, 5, 5, 5}))
          << text;
    }
  }
}

TEST(MotifFile, LogOddsAreNaturalOrBinary) {
  for (const std::string text : {">M\n1 0 -1 -1\n", ">M\n0.693147 0 -0.693147 -0.693147\n"}) {
    EXPECT_THAT(Frequencies(Must(MotifsOfText(text)).at(0).counts.at(0)),
                testing::Pointwise(testing::DoubleNear(1e-6), {0.5, 0.25, 0.125, 0.125}));
  }
}

TEST(MotifFile, AMalformedMatrixIsRefusedWithItsLineAndShape) {
  for (const auto& [text, message] : std::map<std::string, std::string>{
           {">M\n1 2 3 4\n1 2 3\n4 3 2 1\n", "line 3: the line has 3 numbers; expected 4 numbers (A, C, G, T)"},
           {">M\nA [1 2]\nC [1 2]\nG [1]\nT [1 2]\n", "line 4: the line has 1 numbers; expected"},
           {">M\nA [1 2]\nC [1 2]\nG [1 2]\n", "line 4: the matrix lacks a base"},
           {">M\n1 2 x 4\n", "line 2: \"x\" is not a number; expected 4 numbers"},
           {">M\n10 20 -3 40\n", "line 1: position 1 of motif \"M\""},
           {">M\n3 -5 -5 -5\n", "line 1: position 1 of motif \"M\""},
           {"MOTIF M\nletter-probability matrix: w= 2\n1 0 0 0\n", "line 1: the matrix has 1 lines; expected w= 2"},
       }) {
    EXPECT_THAT(ErrorOf(MotifsOfText(text)), HasSubstr(message));
  }
}

TEST(MotifFile, PublishedLibrariesAreReadWholeAndAgree) {
  NEED_SHARED_DATA();
  const auto read = [](const std::string& name) { return Must(ReadMotifFile(SharedData("motifs/" + name))); };
  EXPECT_EQ(read("HOCOMOCOv9.meme.gz").size(), 428);
  EXPECT_EQ(read("homer_sample.motif").size(), 5);
  EXPECT_EQ(read("homer_nanog_denovo.motifs").size(), 74);
  EXPECT_NEAR(Frequencies(read("hocomoco_sample.pwm").at(0).counts.at(7))[1], 0.613, 0.001);

  std::map<std::string, Motif> jaspar;
  for (const Motif& motif : read("JASPAR2024_core_all_taxa.jaspar.gz")) jaspar[motif.id] = motif;
  for (const auto& [file, count] :
       {std::pair("JASPAR2024_core_all_taxa.meme.gz", 2346), {"JASPAR2024_vertebrates.transfac.gz", 879}}) {
    const std::vector<Motif> motifs = read(file);
    EXPECT_EQ(motifs.size(), count);
    for (const Motif& motif : motifs) {
      const Motif& same = jaspar.at(motif.id);
      ASSERT_EQ(motif.name, same.name);
      ASSERT_EQ(motif.width(), same.width());
      ASSERT_THAT(Frequencies(motif.counts[0]),
                  testing::Pointwise(testing::DoubleNear(0.01), Frequencies(same.counts[0])));
    }
  }
}

}  // namespace cistream::test
