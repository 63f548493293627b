#include <set>
#include <thread>

#include "cistream/v1/motif.grpc.pb.h"
#include "end-to-end/world_files.h"
#include "support/bbi_files.h"
#include "support/motifs.h"

namespace cistream::test {
namespace {

std::string Vertebrates() { return SharedData("motifs/JASPAR2024_vertebrates.transfac.gz"); }

// The library's best match to each motif that is discovered.
Words DiscoveredFactors(const Words& arguments) {
  const Folder folder;
  const std::string found = folder.Write("found", Cistream(Words{"motifs", "discover"} + arguments).Text());
  Words names;
  for (const auto& row : Cistream({"motifs", "match", found, Vertebrates(), "--top", "1"}).Table())
    names.push_back(row[2]);
  return {names.begin() + 1, names.end()};
}

Words SharedSet(const std::string& stem) {
  return {SharedData(stem + ".pos.fa.gz"), "--negatives", SharedData(stem + ".neg.fa.gz")};
}

}  // namespace

class Motifs : public WorldFiles {
 protected:
  const std::string library = folder.Write("library.jaspar",
                                           ">AP1\nA 0 0 20 0 0 0 20 0 0 20\nC 0 0 0 18 0 20 0 0 20 0\n"
                                           "G 0 20 0 2 0 0 0 20 0 0\nT 20 0 0 0 20 0 0 0 0 0\n"
                                           ">GATA\nA 0 20 0 20 20 0 9 0\nC 0 0 0 0 0 0 1 20\n"
                                           "G 20 0 0 0 0 20 9 0\nT 0 0 20 0 0 0 1 0\n");
};

TEST_F(Motifs, SitesAreOnForwardCoordinatesForBothStrands) {
  const std::string letters = "CCCTGACTCAGCACCTGACTNAGCATGACTYAGCA";
  const std::string input = folder.Write("in.fa", AsFasta({{"one", letters}, {"other", "TGCTGAGTCAGG"}}));
  const Cells sites = Cistream({"motifs", "scan", library, input, "--gc", "0.3", "--pvalue", "1e-6"}).Table();
  ASSERT_EQ(sites.size(), 3);
  EXPECT_THAT(sites[1], ElementsAre("one", "3", "13", "AP1", sites[2][4], "+", sites[2][6]));
  EXPECT_THAT(sites[2], ElementsAre("other", "0", "10", "AP1", testing::_, "-", testing::_));
}

TEST_F(Motifs, TilesGiveTheSitesOfTheWhole) {
  const auto scan = [&](const std::string& input) {
    const Cells rows = Cistream({"motifs", "scan", library, input, "--genome", genome, "--pvalue", "0.01"}).Table();
    return std::set(rows.begin(), rows.end());
  };
  std::string tiles;
  for (int start = 0; start < 200'000; start += 1000) tiles += fmt::format("chr2\t{}\t{}\n", start, start + 1009);
  const auto whole = scan("chr2:1-200009");
  EXPECT_GT(whole.size(), 1000);
  EXPECT_EQ(scan(folder.Write("tiles.bed", tiles)), whole);
}

TEST_F(Motifs, ADaemonsLibraryGivesWhatItsFileGives) {
  const auto daemon = StartDaemon();
  ASSERT_EQ(daemon->Run({"library", "add", "mine", library}).status, 0);
  for (const Words& command : {Words{"scan"},
                               {"scan", "--window", "50"},
                               {"clusters", "--sites", "2", "--pvalue", "0.01"},
                               {"affinity"},
                               {"enrich"},
                               {"modules"},
                               {"spacing", "--pvalue", "0.01"},
                               {"spacing", "--positions"}}) {
    const Outcome local = Cistream(Words{"motifs"} + command + Words{library, peaks, "--genome", genome});
    EXPECT_GT(local.Table().size(), command[0] == "modules" ? 0 : 1) << command[0];
    EXPECT_EQ(daemon->Run(Words{"motifs"} + command + Words{peaks, "--library", "mine", "--genome", "g"}).Text(),
              local.Text());
  }
  EXPECT_THAT(daemon->Run({"motifs", "match", "CTGAGTCA", "--library", "mine"}).Table().at(1),
              ElementsAre("CTGAGTCA", "AP1", "AP1", testing::_, testing::_, "2", "-", "8"));
}

TEST_F(Motifs, ALooseScanStreamsInLittleMemory) {
  const auto daemon = StartDaemon();
  v1::ScanMotifsRequest request;
  request.set_genome("g");
  // Each has a site at every position of both strands, so there are a billion in all.
  for (int i = 0; i < 50; ++i) request.mutable_motifs()->add_motifs()->set_id("N");
  for (int i = 0; i < 50; ++i) *request.mutable_input()->add_records() = RegionRecord("chr2", 0, 200'000);
  const auto context = daemon->Context();
  const auto stream = v1::MotifService::NewStub(daemon->Channel())->ScanMotifs(context.get());
  stream->WriteLast(request, {});
  v1::ScanMotifsResponse response;
  for (std::int64_t received = 0; received < 10'000'000;) {
    ASSERT_TRUE(stream->Read(&response)) << stream->Finish().error_message();
    for (const v1::Sites& sites : response.sites()) received += sites.starts_size();
  }
  std::this_thread::sleep_for(std::chrono::seconds(1));  // the reader stalls
  EXPECT_EQ(daemon->Metric("cistream_calls"), 1);
#ifndef __SANITIZE_ADDRESS__  // which holds on to freed memory
  EXPECT_LT(daemon->process().Memory("RssAnon"), 400'000'000);
#endif
  context->TryCancel();
  WaitUntil([&] { return daemon->Metric("cistream_calls") == 0; });
}

TEST_F(Motifs, SitesJoinTheHubAsBigBed) {
  const auto daemon = StartDaemon();
  const Words scan = {"motifs", "scan", library, "chr2", "--genome", "g"};
  ASSERT_EQ(daemon->Run(scan + Words{"--name", "sites"}).status, 0);
  const Cells table = daemon->Run(scan).Table();
  const Cells served =
      ParseTable(ReadBigBed(folder.Write("served.bb", Fetch(LinkIn(daemon->ready()["hubs"]["g"], ".bb")).body)));
  ASSERT_EQ(served.size() + 1, table.size());
  ASSERT_GT(served.size(), 10);
  for (std::size_t i = 0; i < served.size(); ++i) {
    for (const int column : {0, 1, 2, 5}) EXPECT_EQ(served[i][column], table[i + 1][column]);
  }
}

TEST_F(Motifs, ThePlantedWordIsDiscoveredAndEnriched) {
  for (const Words& start : {Words{}, {"--model", model}}) {
    const std::string found = Cistream(Words{"motifs", "discover", peaks, "--genome", genome} + start).Text();
    EXPECT_THAT(ConsensusOf(Must(ReadMotifFile(folder.Write("found", found))).at(0)),
                testing::AnyOf(HasSubstr("TGACTCAGCA"), HasSubstr("TGCTGAGTCA")));
  }
  const Words top = Cistream({"motifs", "enrich", library, peaks, "--genome", genome}).Table().at(1);
  EXPECT_EQ(top[0] + " " + top[2], "AP1 up");
  EXPECT_LT(std::stod(top[9]), 1e-20);
}

TEST(PublishedMotifs, DiscoveryFindsTheFactor) {
  NEED_SHARED_DATA();
  EXPECT_EQ(DiscoveredFactors(SharedSet("sets/CTCF/train")).at(0), "CTCF");
  EXPECT_EQ(DiscoveredFactors(SharedSet("sets/nanog_h1/train")).at(0), "Pou5f1::Sox2");
  EXPECT_THAT(DiscoveredFactors({SharedData("hg19/peaks/HepG2_CEBPB.narrowPeak.gz"), "--genome",
                                 SharedData("hg19/chr20.fa.gz"), "--skip-invalid"})
                  .at(0),
              testing::StartsWith("CEBP"));
}

TEST(PublishedMotifs, ShuffledLabelsYieldNothing) {
  NEED_SHARED_DATA();
  const Folder folder;
  Random random(1);
  std::array<std::string, 2> sets;
  for (const std::string label : {"pos", "neg"}) {
    std::size_t set = 0;
    for (const auto& line : ParseTable(ReadText(SharedData("sets/nanog_h1/train." + label + ".fa.gz")))) {
      if (line[0].starts_with('>')) set = random.Below(2);
      sets[set] += line[0] + "\n";
    }
  }
  const Words input = {folder.Write("a.fa", sets[0]), "--negatives", folder.Write("b.fa", sets[1])};
  EXPECT_THAT(Cistream(Words{"motifs", "discover"} + input).Text(), Not(HasSubstr("MOTIF")));
  EXPECT_GT(std::stod(Cistream(Words{"motifs", "enrich", Vertebrates()} + input).Table().at(1)[9]), 0.05);
}

TEST(PublishedMotifs, TwoTissuesDifferInBothDirections) {
  NEED_SHARED_DATA();
  std::map<std::string, double> words;
  const Outcome outcome = Cistream({"motifs", "enrich", SharedData("lee2011/enh_fb.fa.gz"), "--negatives",
                                    SharedData("lee2011/enh_lb.fa.gz"), "--words", "7"});
  for (const auto& row : outcome.Table()) words[row[2]] += row[9] != "qvalue" && std::stod(row[9]) < 0.05 ? 1 : 0;
  EXPECT_GT(words["up"], 100);
  EXPECT_NEAR(words["up"] / words["down"], 1, 0.3);
  EXPECT_THAT(outcome.err, HasSubstr("that both sets share"));
}

}  // namespace cistream::test
