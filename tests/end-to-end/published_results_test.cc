// The figures of Lee et al. 2011 and of LS-GKM, on their own data.

#include "base/file.h"
#include "support/checks.h"
#include "support/process.h"

namespace cistream::test {
namespace {

std::string LeeSet(const std::string& name) { return SharedData("lee2011/" + name + ".fa.gz"); }

Words WordColumn(const Outcome& outcome) {
  Words words;
  for (const auto& row : outcome.Table()) words.push_back(row[0]);
  return {words.begin() + 1, words.end()};
}

}  // namespace

TEST(Published, Lee2011) {
  NEED_SHARED_DATA();
  const Folder folder;
  for (const auto& [positives, negatives, auroc] : {std::tuple("enh_fb", "random4000", 0.938),
                                                    {"enh_mb", "random4000", 0.904},
                                                    {"enh_lb", "random4000", 0.913},
                                                    {"enh_es_200", "random5240", 0.769},
                                                    {"enh_neuact_200", "random12000", 0.928},
                                                    {"enh_fb", "enh_lb", 0.859},
                                                    {"enh_mb", "enh_lb", 0.850}}) {
    const double ours = Cistream({"train", LeeSet(positives), "--negatives", LeeSet(negatives), "--preset", "kmer-svm",
                                  "--json", "-o", folder / fmt::format("{}.{}", positives, negatives)})
                            .Json()["cv"]["auroc"];
    EXPECT_TRUE(InRange(ours, auroc - 0.01, auroc + 0.05)) << positives << " against " << negatives << ": " << ours;
  }
  EXPECT_THAT(WordColumn(Cistream({"words", folder / "enh_fb.random4000", "--top", "5", "--bottom", "1"})),
              ElementsAre("AATGAG", "AATTAG", "AGCTGC", "CAATTA", "CAGCTG", "CAGGTA"));
  EXPECT_THAT(WordColumn(Cistream({"words", folder / "enh_neuact_200.random12000", "--top", "1"})),
              ElementsAre("GACTCA"));
}

TEST(Published, LsgkmsNfe2Scores) {
  NEED_SHARED_DATA();
  const Folder folder;
  ASSERT_EQ(Cistream({"train", SharedData("lsgkm/nfe2.tr.fa.gz"), "--negatives", SharedData("lsgkm/nfe2.neg.tr.fa.gz"),
                      "--preset", "gkm-svm", "--word-length", "10", "--informative", "6", "--mismatches", "3",
                      "--folds", "0", "-o", folder / "m"})
                .status,
            0);
  for (const std::string set : {"lsgkm/nfe2.test", "lsgkm/nfe2.neg.test"}) {
    const Cells ours = Cistream({"score", folder / "m", SharedData(set + ".fa")}).Table();
    const Cells theirs = ParseTable(ReadFile(SharedData(set + ".pred.txt")));
    ASSERT_EQ(ours.size(), theirs.size() + 1);
    for (std::size_t i = 0; i < theirs.size(); ++i) {
      EXPECT_EQ(ours[i + 1][0], theirs[i][0]);
      EXPECT_NEAR(std::stod(ours[i + 1][1]), std::stod(theirs[i][1]), 0.001);
    }
  }
}

TEST(Published, EachKernelTrainsAsGkmtrainDoes) {
  NEED_SHARED_DATA();
  if (!IsOnPath("gkmtrain") || !IsOnPath("gkmpredict")) GTEST_SKIP() << "LS-GKM is not on PATH";
  const Folder folder;
  const std::string positives = SharedData("lsgkm/nfe2.test.fa");
  const std::string negatives = SharedData("lsgkm/nfe2.neg.test.fa");
  for (const char* const kernel : {"0", "1", "2", "4"}) {
    ASSERT_EQ(
        RunProgram({"gkmtrain", "-l", "9", "-k", "6", "-t", kernel, positives, negatives, folder / "peer"}).status, 0);
    ASSERT_EQ(RunProgram({"gkmpredict", negatives, folder / "peer.model.txt", folder / "peer.txt"}).status, 0);
    ASSERT_EQ(Cistream({"train", positives, "--negatives", negatives, "--kernel", kernel, "--word-length", "9",
                        "--informative", "6", "--folds", "0", "-o", folder / "m"})
                  .status,
              0);
    const Cells ours = Cistream({"score", folder / "m", negatives}).Table();
    const Cells theirs = ParseTable(ReadFile(folder / "peer.txt"));
    for (std::size_t i = 0; i < theirs.size(); ++i)
      EXPECT_NEAR(std::stod(ours.at(i + 1)[1]), std::stod(theirs[i][1]), 0.003) << kernel;
  }
}

TEST(Published, CebpbPeaksOnChr20) {
  NEED_SHARED_DATA();
  const Folder folder;
  const nlohmann::json info = Cistream({"train", SharedData("hg19/peaks/HepG2_CEBPB.narrowPeak.gz"), "--genome",
                                        SharedData("hg19/chr20.fa.gz"), "--skip-invalid", "-o", folder / "m", "--json"})
                                  .Json();
  EXPECT_EQ(info["positives"]["used"], 2162);
  EXPECT_EQ(info["positives"]["invalid"], 736);  // those on chr22
  EXPECT_GE(info["cv"]["auroc"], 0.90);
  EXPECT_LT(info["gc_auroc"], 0.51);
}

}  // namespace cistream::test
