#include "model/trained_model.h"

#include <cmath>

#include "base/parallel.h"
#include "cistream/v1/file.pb.h"
#include "model/presets.h"
#include "model/sealed_file.h"
#include "support/checks.h"
#include "support/dna.h"
#include "support/files.h"
#include "support/models.h"

namespace cistream::test {

TEST(Model, ScoresIgnoreStrandAndCase) {
  const auto model = MotifModel();
  ForAll(50, [&](Random& random, int size) {
    const std::string letters = RandomDna(random, 300) + AwkwardDna(random, size);
    EXPECT_NEAR(ScoreOf(*model, OtherStrand(letters)), ScoreOf(*model, letters), 1e-5);
    EXPECT_EQ(ScoreOf(*model, Uppercase(letters)), ScoreOf(*model, letters));
    EXPECT_EQ(ScoreOf(*model, ReplaceAll(letters, "T", "U")), ScoreOf(*model, letters));
  });
}

TEST(Model, SkipsUnknownBasesAndHasNoScoreBeyondHalf) {
  const auto model = MotifModel();
  const std::string known = "TGACTCAGCAGGATCC";
  EXPECT_FLOAT_EQ(ScoreOf(*model, known + std::string(16, 'N')), ScoreOf(*model, known));
  for (const std::string& letters :
       {known + std::string(17, 'N'), known.substr(0, 7), std::string(), std::string("ACGTNACGTNACGT")}) {
    EXPECT_TRUE(std::isnan(ScoreOf(*model, letters))) << letters;
  }
}

TEST(Model, ReadsALongSequenceToItsEnd) {
  Random random(1);
  const std::vector<std::string> positives = {RandomDna(random, 10'000), RandomDna(random, 10'000)};
  const TrainedModel model = Must(TrainOn(positives, {RandomDna(random, 10'000)}, RecipeOf("gkm-svm", 10), 0));
  EXPECT_LT(ScoreOf(model, positives[0].substr(0, 9900) + RandomDna(random, 100)),
            ScoreOf(model, positives[0]) - 0.001);
}

TEST(ModelFile, RoundTripsEveryKernel) {
  Random random(1);
  const std::vector<std::string> positives = {AwkwardDna(random, 200), AwkwardDna(random, 201), RandomDna(random, 77)};
  const std::vector<std::string> negatives = {AwkwardDna(random, 150), RandomDna(random, 90)};
  for (const char* const kernel : {"spectrum", "mismatch", "0", "1", "2", "wgkm"}) {
    v1::Recipe recipe = RecipeOf("", 8);
    recipe.set_kernel(kernel);
    const TrainedModel model = Must(TrainOn(positives, negatives, recipe, 2));
    const TrainedModel loaded = Must(DecodeModelFile(EncodeModelFile(model)));
    EXPECT_EQ(ScoreOf(loaded, positives[2]), ScoreOf(model, positives[2]));
    EXPECT_GT(ScoreOf(loaded, positives[2]), ScoreOf(loaded, negatives[1]));
    EXPECT_TRUE(EncodeModelFile(loaded) == EncodeModelFile(model));
  }
}

TEST(ModelFile, RefusesAnyDamage) {
  const std::string whole = EncodeModelFile(*MotifModel());
  for (std::size_t i = 0; i < whole.size(); i += 1 + i / 40) {
    std::string flipped = whole;
    flipped[i] = static_cast<char>(flipped[i] ^ 0x10);
    EXPECT_FALSE(DecodeModelFile(flipped).ok()) << i;
    EXPECT_FALSE(DecodeModelFile(whole.substr(0, i)).ok()) << i;
  }
}

TEST(ModelFile, RefusesNewerVersionsAndUnsoundContent) {
  v1::ModelContent content;
  MotifModel()->model->Save(*content.mutable_predictor());
  EXPECT_THAT(ErrorOf(DecodeModelFile(Seal({"cistream model", 2}, content)), StatusCode::kFailedPrecondition),
              HasSubstr("version 2"));
  content.mutable_predictor()->mutable_words()->set_support_lengths(0, 1 << 30);
  EXPECT_THAT(ErrorOf(DecodeModelFile(Seal({"cistream model", 1}, content))), HasSubstr("do not fit"));
  content.mutable_predictor()->mutable_words()->set_support_weights(0, NAN);
  EXPECT_THAT(ErrorOf(DecodeModelFile(Seal({"cistream model", 1}, content))), HasSubstr("not finite"));
}

TEST(Presets, FillInDefaultsAndRefuseWhatWouldBeIgnored) {
  v1::Recipe recipe;
  Must(MakeRecipe(recipe).status());
  EXPECT_EQ(
      recipe.ShortDebugString(),
      R"(preset: "gkm-svm" kernel: "gkm_esttrunc" word_length: 11 informative: 7 mismatches: 3 cost: 1 class_weight: "capped")");
  recipe = RecipeOf("kmer-svm", 8);
  recipe.set_mismatches(1);
  Must(MakeRecipe(recipe).status());
  EXPECT_EQ(recipe.kernel(), "mismatch");
  recipe.set_informative(4);
  EXPECT_THAT(ErrorOf(MakeRecipe(recipe)), HasSubstr("--informative"));
  recipe = RecipeOf("kmer-svm", 11);
  EXPECT_THAT(ErrorOf(MakeRecipe(recipe)), HasSubstr("3 to 10"));
}

}  // namespace cistream::test
