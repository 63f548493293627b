#include "analysis/examples.h"

#include <algorithm>
#include <set>

#include "dna/locus_set.h"
#include "support/checks.h"
#include "support/dna.h"
#include "support/models.h"

namespace cistream::test {
namespace {

v1::Record PeakRecord(std::int64_t start, std::int64_t end, std::int64_t summit, double strength) {
  v1::Record record = RegionRecord("chr1", start, end);
  record.set_summit(summit);
  record.set_strength(strength);
  return record;
}

v1::Records BatchOf(const std::vector<v1::Record>& records) {
  v1::Records batch;
  batch.mutable_records()->Add(records.begin(), records.end());
  return batch;
}

Examples ExamplesOf(const std::vector<v1::Record>& positives, const v1::ExampleSettings& settings = {},
                    const std::vector<NamedSequence>& contigs = World::Get().contigs) {
  Examples examples = Must(Examples::Create(settings, GenomeOf(contigs)));
  Must(examples.AddPositives(BatchOf(positives)));
  return examples;
}

std::vector<Span> PositiveSpans(Examples examples) {
  Task task;
  const Dataset data = Must(examples.Prepare(6, task));
  std::vector<Span> spans;
  for (std::size_t i = 0; i < data.size(); ++i) {
    if (data.labels[i] == Label::kPositive) spans.push_back(data.examples[i].locus.value().span);
  }
  return spans;
}

double ShareOf(std::string_view letters, std::string_view wanted) {
  return static_cast<double>(std::ranges::count_if(
             letters, [&](char letter) { return wanted.find(letter) != std::string_view::npos; })) /
         static_cast<double>(letters.size());
}

}  // namespace

TEST(Peaks, AreCentredAtOneWidthAndKeptInsideTheContig) {
  const std::vector<v1::Record> peaks = {PeakRecord(200'600, 200'700, 200'690, 1), PeakRecord(5000, 5300, 5100, 2),
                                         PeakRecord(9000, 9900, 9800, 3), RegionRecord("1", 3000, 3010)};
  EXPECT_THAT(PositiveSpans(ExamplesOf(peaks)),
              ElementsAre(Span{2855, 3155}, Span{4950, 5250}, Span{9650, 9950}, Span{200'400, 200'700}));
  EXPECT_THAT(PositiveSpans(ExamplesOf({peaks[0]})), ElementsAre(Span{200'500, 200'700}));
  EXPECT_THAT(PositiveSpans(ExamplesOf({peaks[2]})), ElementsAre(Span{9500, 10'100}));
  EXPECT_THAT(PositiveSpans(ExamplesOf({peaks[3]})), ElementsAre(Span{3000, 3010}));
  v1::ExampleSettings settings;
  settings.mutable_peaks()->set_width(50);
  EXPECT_THAT(PositiveSpans(ExamplesOf({peaks[3], peaks[1]}, settings)),
              ElementsAre(Span{2980, 3030}, Span{5075, 5125}));
  settings.mutable_peaks()->clear_width();
  settings.mutable_peaks()->set_keep_intervals(true);
  EXPECT_THAT(PositiveSpans(ExamplesOf({peaks[2]}, settings)), ElementsAre(Span{9000, 9900}));
}

TEST(Peaks, AreCountedAsTheyAreDropped) {
  v1::ExampleSettings settings;
  settings.mutable_peaks()->set_top(3);
  settings.mutable_peaks()->set_skip_invalid(true);
  Examples examples =
      ExamplesOf({PeakRecord(1000, 1200, 1100, 1), PeakRecord(2000, 2200, 2100, 2), PeakRecord(2050, 2250, 2100, 9),
                  PeakRecord(3000, 3200, 3100, 8), PeakRecord(4000, 4200, 4100, 7), PeakRecord(550, 750, 650, 6),
                  RegionRecord("chr9", 1, 2)},
                 settings);
  Must(examples.AddExcluded(BatchOf({RegionRecord("chr1", 4199, 4300)})));
  NotingTask task;
  Must(examples.Prepare(6, task));
  EXPECT_THAT(
      task.warnings,
      ElementsAre(
          "kept 2 of 7 positives; dropped 1 invalid, 1 excluded, 1 duplicate, 1 below the top, 1 mostly unknown"));
}

TEST(Examples, NameARecordWithNoWord) {
  for (const char* const letters : {"ACG", "NNNNNNNNNNNN", ""}) {
    EXPECT_THAT(ErrorOf(TrainOn({"ACGTACGTAC", letters}, {"TTGACGTACA"}, RecipeOf("kmer-svm", 6), 0)),
                HasSubstr("record \"s2\""));
  }
}

TEST(Examples, PastTheLimitAreRefusedAsTheyArrive) {
  v1::ExampleSettings settings;
  settings.set_ratio(1000);
  Examples examples = Must(Examples::Create(settings, nullptr));
  EXPECT_THAT(ErrorOf(examples.AddPositives(SequenceRecords(std::vector<std::string>(5001, "ACGT")))),
              HasSubstr("limit"));
}

TEST(Negatives, MatchThePositivesAndAvoidWhatTheyMust) {
  const World& world = World::Get();
  for (const int ratio : {1, 100}) {
    v1::ExampleSettings settings;
    settings.set_ratio(ratio);
    std::vector<v1::Record> positives;
    std::vector<Locus> avoided = {{1, {0, 50'000}}};
    std::multiset<std::int64_t> lengths;
    std::array<double, 2> expected{};
    for (std::size_t i = 0; i < world.peaks.size(); i += ratio == 1 ? 1 : 40) {
      const World::Peak& peak = world.peaks[i];
      positives.push_back(RegionRecord(world.contigs[peak.contig].name, peak.start, peak.end));
      avoided.push_back({static_cast<std::int32_t>(peak.contig), {peak.start, peak.end}});
      if (LocusSet({avoided[0]}).Overlaps(avoided.back())) continue;
      const std::string letters = world.Letters(world.contigs[peak.contig].name, peak.start, peak.end);
      expected = {expected[0] + ratio * ShareOf(letters, "GCgc"), expected[1] + ratio * ShareOf(letters, "acgt")};
      for (int copy = 0; copy < ratio; ++copy) lengths.insert(peak.end - peak.start);
    }
    Examples examples = ExamplesOf(positives, settings);
    Must(examples.AddExcluded(BatchOf({RegionRecord("chr2", 0, 50'000)})));
    Task task;
    const std::vector<Locus> negatives = Must(examples.DrawNegatives(1, task));

    std::multiset<std::int64_t> drawn_lengths;
    std::array<double, 2> drawn{};
    std::int64_t total_length = 0;
    for (const Locus& negative : negatives) {
      const std::string letters =
          world.Letters(world.contigs[negative.contig].name, negative.span.start, negative.span.end);
      EXPECT_EQ(ShareOf(letters, "N"), 0);
      EXPECT_FALSE(LocusSet(avoided).Overlaps(negative));
      drawn = {drawn[0] + ShareOf(letters, "GCgc"), drawn[1] + ShareOf(letters, "acgt")};
      drawn_lengths.insert(negative.span.length());
      total_length += negative.span.length();
    }
    EXPECT_EQ(drawn_lengths, lengths);
    EXPECT_EQ(std::set(negatives.begin(), negatives.end()).size(), negatives.size());
    const auto count = static_cast<double>(negatives.size());
    EXPECT_NEAR(drawn[0] / count, expected[0] / count,
                ratio == 1 ? 0.004 : 0.01);  // a crowded genome loosens the match
    EXPECT_NEAR(drawn[1] / count, expected[1] / count, 0.015);
    const LocusSet merged(negatives);
    for (const Locus& locus : merged.loci()) total_length -= locus.span.length();
    EXPECT_TRUE(ratio > 1 || total_length == 0) << "they overlap";
  }
}

TEST(Negatives, EndAndSaySoWhenMatchesRunOut) {
  Random random(1);
  v1::ExampleSettings settings;
  settings.set_ratio(100);
  Examples examples = ExamplesOf({RegionRecord("a", 0, 200), RegionRecord("a", 200, 400)}, settings,
                                 {{"a", std::string(200, 'G') + RandomDna(random, 3000)}});
  NotingTask task;
  const std::size_t found = Must(examples.DrawNegatives(1, task)).size();
  EXPECT_TRUE(InRange(found, 5U, 60U)) << found;
  EXPECT_THAT(task.warnings, Contains(HasSubstr(fmt::format("found only {} of the 200", found))));
}

}  // namespace cistream::test
