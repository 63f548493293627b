#include "model/cross_validation.h"

#include <set>

#include "base/parallel.h"
#include "model/relatives.h"
#include "support/checks.h"
#include "support/dna.h"
#include "support/models.h"

namespace cistream::test {
namespace {

std::vector<std::string> RandomSequences(Random& random, int count, std::size_t length) {
  std::vector<std::string> sequences(count);
  for (std::string& letters : sequences) letters = RandomDna(random, length);
  return sequences;
}

}  // namespace

TEST(Relatives, AreFoundFromSequenceOnEitherStrand) {
  ForAll(100, [](Random& random, int /*size*/) {
    const std::string source = RandomDna(random, 400);
    const auto strand = [&](const std::string& letters) {
      return random.Below(2) == 0 ? letters : OtherStrand(letters);
    };
    const std::string shared_element = RandomDna(random, 60);
    const std::vector<std::vector<Base>> bases = {
        EncodeBases(strand(source.substr(100, 150))), EncodeBases(strand(source.substr(random.Below(186U) + 32, 100))),
        EncodeBases(source.substr(330)),
        // A repeat that two records share is no overlap.
        EncodeBases(RandomDna(random, 30) + shared_element + RandomDna(random, 30)),
        EncodeBases(shared_element + RandomDna(random, 60))};
    Dataset data;
    for (const auto& sequence : bases) data.Add({sequence, std::nullopt}, Label::kPositive, data.size());
    Must(GroupRelatives(data, Task()));
    EXPECT_THAT(data.groups, ElementsAre(0, 0, 2, 3, 4));
  });
}

TEST(Relatives, AreFoundFromLoci) {
  Random random(1);
  const std::vector<Locus> loci = {{0, {0, 100}},   {0, {10, 20}}, {0, {99, 120}},
                                   {0, {120, 130}}, {1, {0, 100}}, {2, {0, 100}}};
  std::vector<std::vector<Base>> bases;
  for (const std::string& letters : RandomSequences(random, 5, 40)) bases.push_back(EncodeBases(letters));
  bases.push_back(ReverseComplement(bases[4]));
  Dataset data;
  for (const Locus& locus : loci) data.Add({bases[data.size()], locus}, Label::kPositive, data.size());
  Must(GroupRelatives(data, Task()));
  EXPECT_THAT(data.groups, ElementsAre(0, 0, 0, 3, 4, 4));
}

TEST(CrossValidation, GivesChanceWithoutSignalEvenIfRecordsOverlap) {
  Random random(1);
  std::array<std::vector<std::string>, 2> classes;
  for (auto& sequences : classes) {
    for (const std::string& source : RandomSequences(random, 400, 140)) {
      sequences.insert(sequences.end(), {source.substr(0, 100), OtherStrand(source.substr(40))});
    }
  }
  for (const char* const preset : {"kmer-svm", "gkm-svm"}) {
    EXPECT_NEAR(Must(TrainOn(classes[0], classes[1], RecipeOf(preset, 8), 5)).info.cv().auroc(), 0.5, 0.06) << preset;
  }
}

TEST(CrossValidation, GivesChanceAgainstShufflesOfRandomDna) {
  Random random(2);
  const TrainedModel model = Must(TrainOn(RandomSequences(random, 800, 60), {}, RecipeOf("kmer-svm", 3), 5));
  EXPECT_EQ(model.info.negatives().source(), "shuffles");
  EXPECT_NEAR(model.info.cv().auroc(), 0.5, 0.04);
}

TEST(Training, GivesTheSameBytesOnAnyNumberOfThreads) {
  Random random(3);
  const std::vector<std::string> positives = RandomSequences(random, 400, 150);
  const std::vector<std::string> negatives = RandomSequences(random, 400, 150);
  for (const char* const preset : {"kmer-svm", "gkm-svm"}) {
    std::set<std::string> files;
    for (const int threads : {1, 2, 8}) {
      LimitProcessThreads(threads);
      Must(RunWithThreads(threads, [&] {
        files.insert(EncodeModelFile(Must(TrainOn(positives, negatives, RecipeOf(preset, 10), 2))));
        return Ok();
      }));
    }
    EXPECT_EQ(files.size(), 1U) << preset;
  }
}

TEST(Training, CapsTheWeightOfALargeClass) {
  Random random(4);
  std::vector<std::string> positives = RandomSequences(random, 60, 200);
  for (std::string& letters : positives) letters.replace(50, World::kMotif.size(), World::kMotif);
  const std::vector<std::string> negatives = RandomSequences(random, 3000, 200);
  v1::Recipe recipe = RecipeOf("kmer-svm", 6);
  EXPECT_GT(Must(TrainOn(positives, negatives, recipe, 3)).info.cv().sensitivity(), 0.1);
  recipe.set_class_weight("none");
  EXPECT_EQ(Must(TrainOn(positives, negatives, recipe, 3)).info.cv().sensitivity(), 0);
}

}  // namespace cistream::test
