#include "analysis/scan.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "analysis/cutoff.h"
#include "support/bbi_files.h"
#include "support/checks.h"
#include "support/dna.h"
#include "support/files.h"
#include "support/models.h"

namespace cistream::test {
namespace {

// Scores by contig and the start of the drawn part.
using DrawnScores = std::map<std::pair<std::int32_t, std::int64_t>, float>;

DrawnScores StreamAll(const Scan& scan) {
  DrawnScores scores;
  const WindowTrack track = scan.Track();
  Task task;
  Must(scan.Stream(track, task, [&](const TrackPiece& piece) {
    for (std::int64_t i = 0; i < std::ssize(piece.values); ++i) {
      if (!std::isnan(piece.values[i]))
        scores[{piece.contig, track.grid().BasesOf({piece.first_cell + i, 0}).start}] = piece.values[i];
    }
    return Ok();
  }));
  return scores;
}

v1::Records OneRegion(const std::string& contig, Span span) {
  v1::Records batch;
  *batch.add_records() = RegionRecord(contig, span.start, span.end);
  return batch;
}

}  // namespace

TEST(Scan, GivesEachWholeWindowItsOwnScore) {
  const auto model = MotifModel();
  ForAll(60, [&](Random& random, int size) {
    const std::string letters =
        AwkwardDna(random, 40 + size * 12) + std::string(random.Below(100U), 'N') + RandomDna(random, 50);
    const int width = 1 + random.Below(150);
    const int step = 1 + random.Below(width);
    const auto draw_span = [&] {
      const std::int64_t start = random.Below(std::ssize(letters));
      return Span{start, start + 1 + random.Below(std::ssize(letters) - start)};
    };
    const Span region = size % 2 == 0 ? draw_span() : Span{0, std::ssize(letters)};
    const Span excluded = {draw_span().start, 0};
    v1::TrackSettings settings;
    settings.set_window(width);
    settings.set_step(step);
    if (size % 3 == 0) settings.set_max_repeat(0.25);
    Scan scan = Must(Scan::Create(settings, model, GenomeOf({{"other", "ACGT"}, {"a", letters}})));
    Must(scan.AddRegions(OneRegion("a", region)));
    Must(scan.AddExcluded(OneRegion("a", {excluded.start, excluded.start + 1})));

    DrawnScores scores = StreamAll(scan);
    for (std::int64_t start = 0; start + width <= std::ssize(letters); start += step) {
      const std::string window = letters.substr(start, width);
      const std::int64_t drawn = start + (width - step) / 2;
      const auto lower_case = std::ranges::count_if(window, [](char letter) { return letter >= 'a'; });
      const float expected = ScoreOf(*model, window);
      if (std::isnan(expected) || drawn >= region.end || drawn + step <= region.start ||
          InRange(excluded.start, start, start + width - 1) || (settings.has_max_repeat() && 4 * lower_case >= width)) {
        continue;
      }
      EXPECT_NEAR(scores.at({1, drawn}), expected, 2e-5);
      scores.erase({1, drawn});
    }
    EXPECT_THAT(scores, IsEmpty());
  });
}

TEST(WindowTrack, KnowsItsGapsWithoutScoring) {
  const auto model = MotifModel();
  ForAll(200, [&](Random& random, int size) {
    std::string letters = "A";
    for (int i = 0; i < size / 4; ++i)
      letters += std::string(random.Below(1U << random.Below(8)), 'N') +
                 RandomDna(random, random.Below(1U << random.Below(8)));
    const std::int64_t width = 1 + random.Below(60);
    const WindowTrack track(model, GenomeOf({{"a", letters}}), {width, 1 + random.Below(width)});
    if (track.CellCount(0) == 0) return;
    std::vector<Base> flags;
    for (const float value : Must(track.Values(0, {0, track.CellCount(0)}, Task())))
      flags.push_back(std::isnan(value) ? 0 : kRepeat);
    EXPECT_EQ(Must(track.CellsWithValues(0)), FlaggedRuns(flags, kRepeat));
  });
}

TEST(Scan, MergesTheWindowsThatReachTheCutoff) {
  const World& world = World::Get();
  const Scan scan = Must(Scan::Create({}, MotifModel(), GenomeOf(world.contigs)));
  File big_bed = Must(File::Scratch());
  File bed = Must(File::Scratch());
  v1::Cutoff rule;
  rule.set_top_percent(3);
  Task task;
  const v1::ScanSummary summary = Must(scan.Write(rule, {nullptr, &big_bed, &bed}, task));

  std::vector<Locus> passing;
  for (const auto& [place, score] : StreamAll(scan)) {
    if (score >= summary.predictions().cutoff())
      passing.push_back({place.first, {place.second - 35, place.second + 85}});
  }
  EXPECT_NEAR(static_cast<double>(passing.size()), 0.03 * static_cast<double>(summary.windows()), 1);
  const LocusSet expected(passing);
  const Cells rows = ParseTable(ReadFile(bed.OwnPath()));
  ASSERT_EQ(rows.size(), expected.loci().size());
  EXPECT_EQ(summary.predictions().count(), std::ssize(rows));
  int with_motif = 0;
  for (const auto& row : rows) {
    const Locus locus = Must(scan.Track().contigs().Locate(row[0], std::stoll(row[1]), std::stoll(row[2])));
    EXPECT_EQ(expected.Overlapping(locus)[0], locus);
    const std::int64_t summit = locus.span.start + std::stoll(row[9]);
    const std::string best = Uppercase(world.Letters(row[0], summit - 60, summit + 60));
    EXPECT_NEAR(std::stof(row[6]), ScoreOf(scan.Track().model(), best), 2e-5);
    with_motif += (best + OtherStrand(best)).find(World::kMotif) != std::string::npos ? 1 : 0;
  }
  EXPECT_GT(with_motif, 0.8 * static_cast<double>(rows.size()));
  EXPECT_EQ(ReadBigBed(big_bed.OwnPath()), ReadFile(bed.OwnPath()));
}

TEST(Cutoff, ReportsRecallAndLeesFalseDiscoveryRate) {
  auto model = std::make_shared<TrainedModel>();
  const WindowTrack track(model, GenomeOf({{"a", "ACGT"}}), {});
  v1::Cutoff rule;
  rule.set_recall(0.5);
  EXPECT_THAT(ErrorOf(CheckCutoff(rule, *model)), HasSubstr("held-out"));
  model->held_out_positives = ScoreDistribution({0, 1, 2, 3});
  std::vector<float> negatives(999, -1);
  std::fill_n(negatives.begin(), 4, 2.5F);
  model->held_out_negatives = ScoreDistribution(negatives);
  Task task;
  const v1::PredictionSummary summary = Must(ChooseCutoff(rule, track, task));
  EXPECT_EQ(summary.cutoff(), 2);
  EXPECT_EQ(summary.recall(), 0.5);
  EXPECT_DOUBLE_EQ(summary.fpr(), 4.0 / 999);
  EXPECT_DOUBLE_EQ(summary.fdr(), 0.5);  // 100 * (4 + 1) / (999 + 1) false for each 0.5 true
  rule.set_fpr(0.001);
  EXPECT_EQ(Must(ChooseCutoff(rule, track, task)).recall(), 0.25);
}

TEST(SampleCells, SpreadsEvenlyOverContigsOfAnySize) {
  struct Blank : TrackSource {
    ContigList list;
    [[nodiscard]] const ContigList& contigs() const override { return list; }
    [[nodiscard]] Grid grid() const override { return {0, 50}; }
    [[nodiscard]] std::int64_t CellCount(std::int32_t contig) const override { return list[contig].length / 50; }
    [[nodiscard]] StatusOr<std::vector<Span>> CellsWithValues(std::int32_t /*contig*/) const override {
      return std::vector<Span>();
    }
    [[nodiscard]] StatusOr<std::vector<float>> Values(std::int32_t /*contig*/, Span cells,
                                                      const Task& /*task*/) const override {
      return std::vector<float>(cells.size());
    }
  } source;
  Must(source.list.Add({"big", 100'000'000}));
  for (int i = 0; i < 50'000; ++i) Must(source.list.Add({fmt::format("small{}", i), 2000}));
  std::array<double, 2> cells{};
  for (const Locus& run : SampleCells(source)) {
    cells[run.contig == 0 ? 0 : 1] += static_cast<double>(run.span.length());
    EXPECT_LE(run.span.end, source.CellCount(run.contig));
  }
  EXPECT_NEAR(cells[0] * 50, 8.3e6, 1e5);
  EXPECT_NEAR(cells[1], cells[0], 200);
}

}  // namespace cistream::test
