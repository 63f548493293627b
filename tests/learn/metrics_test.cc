#include "learn/metrics.h"

#include <cmath>
#include <map>

#include "learn/folds.h"
#include "support/checks.h"

namespace cistream::test {

TEST(Metrics, MatchAWorkedExample) {
  const Metrics metrics = Measure(ScoreDistribution({3, 1, -1, NAN}), ScoreDistribution({2, 1, -2, -3, -4}));
  EXPECT_DOUBLE_EQ(metrics.auroc, (5 + 3.5 + 3) / 15);
  EXPECT_DOUBLE_EQ(metrics.auprc, (1 + 2.0 / 4 + 3.0 / 5) / 3);
  EXPECT_DOUBLE_EQ(metrics.sensitivity, 2.0 / 3);
  EXPECT_DOUBLE_EQ(metrics.specificity, 3.0 / 5);
  EXPECT_DOUBLE_EQ(metrics.accuracy, 5.0 / 8);
  EXPECT_DOUBLE_EQ(metrics.mcc, (2 * 3 - 2 * 1) / std::sqrt(4 * 4 * 3 * 5));
}

TEST(ScoreDistribution, CutoffsAreTheTightestThatKeepTheirPromise) {
  ForAll(200, [](Random& random, int size) {
    std::vector<float> values(size + 1);
    for (float& value : values) value = static_cast<float>(random.Below(30));
    const ScoreDistribution scores(values);
    const int percent = 1 + random.Below(99);
    const auto passing = [&](double cutoff) { return 100 * static_cast<int>(scores.CountAtLeast(cutoff)); };
    const float at_least = scores.CutoffPassingAtLeast(percent / 100.0);
    EXPECT_GE(passing(at_least), percent * (size + 1));
    EXPECT_LT(passing(at_least + 0.5), percent * (size + 1));
    const float at_most = scores.CutoffPassingAtMost(percent / 100.0);
    EXPECT_LE(passing(at_most), percent * (size + 1));
    EXPECT_GT(passing(at_most - 0.5), percent * (size + 1));
  });
}

TEST(ScoreDistribution, PercentilesCountTiesHalf) {
  const ScoreDistribution scores({1, 2, 2, 3});
  EXPECT_THAT((std::vector{scores.Percentile(0), scores.Percentile(2), scores.Percentile(9)}), ElementsAre(0, 50, 100));
  EXPECT_TRUE(std::isnan(ScoreDistribution().Percentile(1)));
}

TEST(Folds, KeepGroupsTogetherAndClassesBalanced) {
  ForAll(50, [](Random& random, int size) {
    std::vector<Label> labels;
    std::vector<std::uint32_t> groups;
    for (std::uint32_t group = 0; group < 50U + size; ++group) {
      labels.insert(labels.end(), 1 + random.Below(3), group % 5 == 0 ? Label::kPositive : Label::kNegative);
      groups.resize(labels.size(), group);
    }
    const std::vector<int> folds = Must(AssignFolds(labels, groups, 5, random.Below(100U)));
    std::map<Label, std::array<int, 5>> counts;
    for (std::size_t i = 0; i < folds.size(); ++i) {
      ++counts[labels[i]].at(folds[i]);
      EXPECT_TRUE(i == 0 || groups[i] != groups[i - 1] || folds[i] == folds[i - 1]);
    }
    for (const auto& [label, in_fold] : counts) EXPECT_LE(std::ranges::max(in_fold) - std::ranges::min(in_fold), 3);
  });
}

TEST(Folds, NeedTwoGroupsOfEachClass) {
  const std::array labels = {Label::kPositive, Label::kPositive, Label::kNegative, Label::kNegative};
  EXPECT_THAT(ErrorOf(AssignFolds(labels, std::array<std::uint32_t, 4>{0, 0, 2, 3}, 2, 1)), HasSubstr("--folds 0"));
}

}  // namespace cistream::test
