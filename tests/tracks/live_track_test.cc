#include "tracks/live_track.h"

#include <set>

#include "analysis/scan.h"
#include "support/bbi_files.h"
#include "support/checks.h"
#include "support/dna.h"
#include "support/files.h"
#include "support/models.h"
#include "support/process.h"
#include "tracks/hub_text.h"
#include "tracks/surveyor.h"

namespace cistream::test {
namespace {

// Reads in pieces of random sizes, waiting where it must.
std::string ReadHubFile(const HubFile& file, Random& random) {
  std::string bytes;
  while (bytes.size() < file.size())
    bytes +=
        Must(file.Read(bytes.size(), std::min(file.size(), bytes.size() + 1 + random.Below(1U << random.Below(20)))));
  return bytes;
}

LiveTrack LiveTrackOf(const std::shared_ptr<const Genome>& genome, Tiling tiling, const std::string& survey_path,
                      const std::shared_ptr<BlockCache>& cache = std::make_shared<BlockCache>(20'000)) {
  static const auto model = MotifModel();
  return Must(LiveTrack::Create(std::make_shared<WindowTrack>(model, genome, tiling), {"g", genome->contigs()}, "key",
                                survey_path, cache));
}

}  // namespace

TEST(Concurrency, ALiveFileIsAValidBigWigWithTheStoredValues) {
  const Folder folder;
  ForAll(12, [&](Random& random, int size) {
    std::vector<NamedSequence> contigs = {
        {"chr2", "A"}, {"chr10", "A"}, {"empty", std::string(500, 'N')}, {"tiny", "ACGT"}};
    for (int i = 0; i < size; ++i)
      contigs[i % 2].letters +=
          AwkwardDna(random, random.Below(5000U)) + std::string(random.Below(1U << random.Below(15)), 'N');
    const auto genome = GenomeOf(contigs);
    const std::int64_t step = 1 + random.Below(50);
    const LiveTrack live =
        LiveTrackOf(genome, {step + 10 + random.Below(100), step}, folder / std::to_string(random.Below(1U << 30)));
    Surveyor surveyor;
    surveyor.Start(live.survey);
    const std::string bytes = ReadHubFile(*live.scores, random);

    v1::TrackSettings settings;
    settings.set_window(static_cast<int>(live.windows->tiling().width));
    settings.set_step(static_cast<int>(step));
    File big_wig = Must(File::Scratch());
    File bed = Must(File::Scratch());
    Task task;
    const bool has_windows =
        Must(Scan::Create(settings, MotifModel(), genome)).Write({}, {&big_wig, nullptr, &bed}, task).ok();
    const std::vector<TrackValue> stored = has_windows ? ReadBigWig(big_wig.OwnPath()) : std::vector<TrackValue>();
    const std::vector<TrackValue> values = ReadBigWig(folder.Write("live.bw", bytes));
    ASSERT_EQ(values.size(), stored.size());
    for (std::size_t i = 0; i < values.size(); ++i) {
      ASSERT_EQ(std::tie(values[i].contig, values[i].start, values[i].end),
                std::tie(stored[i].contig, stored[i].start, stored[i].end));
      ASSERT_NEAR(values[i].value, stored[i].value, 2e-5);
    }
    ExpectSoundBbi(bytes, stored, false);
    WaitUntil([&] { return Must(live.survey->Predictions()) != nullptr; });
    // The window at the cutoff itself may round either way.
    EXPECT_NEAR(Must(live.survey->Predictions())->count, ParseTable(ReadFile(bed.OwnPath())).size(), 1);
  });
}

TEST(LiveTrack, OnlyCoarseLevelsWaitAndTheyOutliveARestart) {
  const Folder folder;
  const auto genome = GenomeOf(World::Get().contigs);
  const auto cache = std::make_shared<BlockCache>(1 << 20);
  const LiveTrack first = LiveTrackOf(genome, {120, 50}, folder / "survey", cache);
  const std::int64_t for_summary = cache->cells_computed;
  EXPECT_FALSE(Must(first.scores->Read(0, 300'000)).empty());
  EXPECT_EQ(cache->cells_computed, for_summary) << "reading ahead from the header starts no work";
  std::uint64_t offset = 0;
  for (std::size_t got = 1; got > 0; offset += got) got = Must(first.scores->Read(offset, first.scores->size())).size();
  EXPECT_GT(offset, 7 << 20) << "the values and two zoom levels need no survey";

  Task task;
  int steps = 0;
  while (first.survey->Advance(task)) ++steps;
  EXPECT_GT(steps, 1);
  const LiveTrack second = LiveTrackOf(genome, {120, 50}, folder / "survey");
  EXPECT_TRUE(second.survey->Advance(task));
  EXPECT_FALSE(second.survey->Advance(task));
  Random random(1);
  EXPECT_TRUE(ReadHubFile(*second.scores, random) == ReadHubFile(*first.scores, random));
}

TEST(BlockCache, StaysWithinItsBudget) {
  LruCache<int, int> cache(10);
  for (int i = 0; i < 100; ++i) {
    cache.Add(i, i, 3);
    EXPECT_EQ(cache.Find(0), 0);
    EXPECT_LE(cache.used(), 10);
  }
  EXPECT_EQ(cache.Find(97), std::nullopt);
}

TEST(HubAssembly, GivesUcscsNamesOnlyOnItsAssemblies) {
  ContigList contigs;
  for (const char* const name : {"20", "X", "MT", "GL000192.1", "1", "chr1"}) Must(contigs.Add({name, 100}));
  const auto names = [&](const char* assembly) {
    Words renamed;
    for (const Contig& contig : HubAssembly(assembly, contigs).Contigs()) renamed.push_back(contig.name);
    return renamed;
  };
  EXPECT_THAT(names("GRCh38"), ElementsAre("chr20", "chrX", "chrM", "GL000192.1", "1", "chr1"));
  EXPECT_THAT(names("hg19"), Contains("chrMT"));
  EXPECT_THAT(names("hg"), ElementsAre("20", "X", "MT", "GL000192.1", "1", "chr1"));
}

TEST(HubAssembly, RenamesTheContigsOfAnotherProgramsTrack) {
  NEED_SHARED_DATA();
  const std::string path = SharedData("formats/pybigwig_test.bw");
  const ContigList none;
  Random random(1);
  const Folder folder;
  std::vector<TrackValue> expected = ReadBigWig(path);
  for (TrackValue& value : expected) value.contig = "chr" + value.contig;
  const auto renamed = Must(HubAssembly("mm10", none).ServeTrack(Must(MapFile(path))));
  EXPECT_TRUE(ReadBigWig(folder.Write("renamed.bw", ReadHubFile(*renamed, random))) == expected);
}

TEST(HubText, KeepsLabelsAsText) {
  const ContigList none;
  const std::array tracks = {HubTrack{"a.b", "x\ntrack evil\r<script>alert(1)</script>\\", "a.bw"},
                             HubTrack{"a-b", "", "b.bw"}};
  const std::string hub = EncodeHub({"hg38", none}, {"me\n@example.org"}, tracks);
  EXPECT_THAT(hub, HasSubstr("\nlongLabel x_track evil__script_alert(1)_/script__\n"));
  EXPECT_THAT(hub, HasSubstr("\nemail me_@example.org\n"));
  std::set<std::string> ids;
  for (const auto& line : ParseTable(hub)) {
    if (line[0].starts_with("track ")) ids.insert(line[0]);
  }
  EXPECT_THAT(ids, ElementsAre(testing::MatchesRegex("track [a-z0-9_]+"), testing::MatchesRegex("track [a-z0-9_]+")));
}

}  // namespace cistream::test
