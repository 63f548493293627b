#include <bigWig.h>
#include <sys/resource.h>

#include <list>

#include "base/bytes.h"
#include "end-to-end/world_files.h"

#include "support/bbi_files.h"

namespace cistream::test {
namespace {

nlohmann::json ReadHub(const std::string& hub, const std::string& contig, std::int64_t start, std::int64_t end) {
  return RunProgram(
             {"node", SourceFile("tests/browser/read_hub.js"), hub, contig, std::to_string(start), std::to_string(end)})
      .Json();
}

void ExpectSameLevels(const nlohmann::json& live, const nlohmann::json& stored) {
  ASSERT_EQ(live.size(), stored.size());
  EXPECT_GE(live.size(), 5U);
  for (std::size_t level = 0; level < live.size(); ++level) {
    ASSERT_EQ(live[level].size(), stored[level].size()) << level;
    EXPECT_FALSE(live[level].empty());
    for (std::size_t i = 0; i < live[level].size() * 5; ++i) {
      ASSERT_NEAR(live[level][i / 5][i % 5], stored[level][i / 5][i % 5], 2e-5) << level;
    }
  }
}

// The means of `bins` bins, which libBigWig takes from a zoom level where one is fine enough.
std::vector<double> MeansFrom(std::string url, std::string contig, Span span, std::uint32_t bins) {
  setenv("no_proxy", "*", 1);  // NOLINT(concurrency-mt-unsafe): no other thread reads the environment
  bwInit(1 << 17);
  const std::unique_ptr<bigWigFile_t, decltype(&bwClose)> file(bwOpen(url.data(), nullptr, "r"), bwClose);
  if (file == nullptr) throw std::runtime_error("libBigWig cannot open " + url);
  const std::unique_ptr<double, decltype(&free)> means(
      bwStats(file.get(), contig.data(), span.start, span.end, bins, mean), free);
  return {means.get(), means.get() + bins};
}

void ExpectReadersAgree(const std::string& live, const std::string& stored, const std::string& contig, Span span) {
  for (std::uint32_t bins = 1; bins < span.length() / 100; bins *= 4) {
    EXPECT_THAT(MeansFrom(live, contig, span, bins),
                testing::Pointwise(testing::NanSensitiveDoubleNear(1e-4), MeansFrom(stored, contig, span, bins)));
  }
  if (!IsOnPath("bigWigSummary") || !IsOnPath("bigWigToBedGraph")) return;
  const Folder cache;
  const auto expect_same = [&](const std::function<Words(const std::string&)>& command) {
    const auto numbers = [&](const std::string& url) {
      std::vector<double> found;
      for (const auto& row : RunProgram(command(url) + Words{"-udcDir=" + cache.path()}, {{"no_proxy", "*"}}).Table()) {
        for (const std::string& cell : row) found.push_back(std::strtod(cell.c_str(), nullptr));
      }
      return found;
    };
    EXPECT_THAT(numbers(live),
                testing::AllOf(Not(IsEmpty()), testing::Pointwise(testing::DoubleNear(1e-4), numbers(stored))));
  };
  const std::string start = std::to_string(span.start);
  const std::string end = std::to_string(span.end);
  expect_same([&](const std::string& url) {
    return Words{"bigWigToBedGraph", url, "stdout", "-chrom=" + contig, "-start=" + start, "-end=" + end};
  });
  for (std::int64_t bins = 1; bins < span.length() / 100; bins *= 4) {
    expect_same(
        [&](const std::string& url) { return Words{"bigWigSummary", url, contig, start, end, std::to_string(bins)}; });
  }
}

}  // namespace

class Hub : public WorldFiles {
 protected:
  // The same genome with Ensembl's names, as hg38.
  [[nodiscard]] std::string EnsemblGenome() const {
    return folder.Write("ensembl.fa", ReplaceAll(ReadFile(genome), ">chr", ">"));
  }
};

TEST_F(Hub, ReadersGetTheStoredValuesFromALiveTrackAtEveryLevel) {
  const auto daemon = StartDaemon({"--genome", "hg38=" + EnsemblGenome()});
  for (const std::string name : {"g", "hg38"}) {
    ASSERT_EQ(daemon->Run({"scan", "m", "--genome", name, "--name", "on_" + name}).status, 0);
    const nlohmann::json hub = ReadHub(daemon->ready()["hubs"][name], "chr2", 0, 200'700);
    EXPECT_EQ(hub["hub"]["useOneFile"], "on");
    EXPECT_EQ(hub["genome"]["genome"], name);
    EXPECT_EQ(hub["genome"].contains("twoBitPath"), name == "g");
    EXPECT_EQ(hub["tracks"].size(), 3U);
    const nlohmann::json& live = hub["tracks"]["live_m"];
    const nlohmann::json& stored = hub["tracks"]["stored_on_" + name];
    ExpectSameLevels(live["levels"], stored["levels"]);
    ExpectReadersAgree(live["url"], stored["url"], "chr2", {0, 200'700});
    const std::string stored_file = folder.Write("stored.bw", Fetch(stored["url"]).body);
    ExpectSoundBbi(ReadFile(stored_file), ReadBigWig(stored_file));
  }
  const std::string two_bit = folder.Write("g.2bit", Fetch(LinkIn(daemon->ready()["hubs"]["g"], ".2bit")).body);
  EXPECT_EQ(Cistream({"score", model, peaks, "--genome", two_bit}).Text(),
            Cistream({"score", model, peaks, "--genome", genome}).Text());
}

TEST_F(Hub, ReadsPastFourGibibytes) {
  Random random(1);
  const std::string copies = folder.Write("g.2bit", TwoBitOfCopies(EncodeBases(RandomDna(random, 4'000'000)), 280));
  const Daemon daemon(data, {"--live-step", "1", "--genome", "g=" + copies, "--model", "m=" + model});
  const std::string contig = "z379";
  ASSERT_EQ(
      daemon
          .Run({"scan", "m", "--genome", "g", "--step", "1", "--region", contig, "--name", "last", "--min-score", "1"})
          .status,
      0);

  const nlohmann::json tracks = ReadHub(daemon.ready()["hubs"]["g"], contig, 3'980'000, 4'000'000)["tracks"];
  const std::string head = Fetch(tracks["live_m"]["url"], "Range: bytes=0-63\r\n").body;
  EXPECT_GT(LoadBytes<U64>(head, 24), (U64{1} << 32) + (20 << 20)) << "the values end well past 4 GiB";
  ExpectSameLevels(tracks["live_m"]["levels"], tracks["stored_last"]["levels"]);
  ExpectReadersAgree(tracks["live_m"]["url"], tracks["stored_last"]["url"], contig, {3'900'000, 4'000'000});
}

TEST_F(Hub, SpeaksHttpAsBrowsersNeed) {
  const auto daemon = StartDaemon();
  const std::string url = LinkIn(daemon->ready()["hubs"]["g"], ".live.bw");
  const HttpAnswer head = Fetch(url, "", "HEAD");
  const std::uint64_t size = std::stoull(head.headers.at("content-length"));
  EXPECT_EQ(head.status, 200);
  EXPECT_EQ(head.body, "");
  EXPECT_THAT(head.headers.at("last-modified"), testing::EndsWith(" GMT"));

  const HttpAnswer last =
      Fetch(url, fmt::format("Range: bytes={}-{}\r\nAccept-Encoding: gzip\r\nOrigin: https://example.org\r\n", size - 4,
                             size + 99));
  EXPECT_EQ(last.status, 206);
  EXPECT_EQ(last.body, "\x26\xFC\x8F\x88");
  EXPECT_EQ(last.headers.at("content-range"), fmt::format("bytes {}-{}/{}", size - 4, size - 1, size));
  EXPECT_FALSE(last.headers.contains("content-encoding"));
  EXPECT_EQ(last.headers.at("access-control-allow-origin"), "*");
  EXPECT_THAT(last.headers.at("access-control-expose-headers"), HasSubstr("Content-Range"));
  EXPECT_EQ(Fetch(url, fmt::format("Range: bytes={}-\r\n", size)).status, 416);
  EXPECT_THAT(
      Fetch(url, "Access-Control-Request-Headers: range\r\n", "OPTIONS").headers.at("access-control-allow-headers"),
      HasSubstr("Range"));
}

TEST_F(Hub, LinksOutliveARestartButNotANewVersion) {
  auto daemon = StartDaemon();
  const std::string path = ReplaceAll(LinkIn(daemon->ready()["hubs"]["g"], ".live.bw"), daemon->Url(""), "");
  EXPECT_EQ(daemon->Metric("cistream_model_bytes"), 0) << "listing a model does not load it";
  const std::string bytes = Fetch(daemon->Url(path)).body;
  WaitUntil([&] { return folder.Names("data/surveys").size() == 1 && daemon->Metric("cistream_live_surveys") == 0; });
  daemon = StartDaemon();
  EXPECT_TRUE(Fetch(daemon->Url(path)).body == bytes);
  ASSERT_EQ(daemon->Run({"model", "add", "m", folder.Write("2.cism", EncodeModelFile(*MotifModel(2)))}).status, 0);
  EXPECT_EQ(Fetch(daemon->Url(path)).status, 404);
  EXPECT_THAT(folder.Names("data/surveys"), IsEmpty());
  EXPECT_EQ(Fetch(LinkIn(daemon->ready()["hubs"]["g"], ".live.bw"), "", "HEAD").status, 200);
}

TEST_F(Hub, ServesNothingOutsideItsPaths) {
  const auto daemon = StartDaemon({"--genome", "open=" + genome, "--publish", "open"});
  ASSERT_EQ(daemon->Run({"scan", "m", "--genome", "g", "--name", "private"}).status, 0);
  const std::string secret = "/" + daemon->Token("hub-secret");
  const std::string stored =
      ReplaceAll(LinkIn(daemon->ready()["hubs"]["g"], ".stored.bw"), daemon->Url(secret + "/g"), "");
  EXPECT_EQ(Fetch(daemon->Url(secret + "/g" + stored)).status, 200);
  EXPECT_EQ(Fetch(LinkIn(daemon->Url("/public/open/hub.txt"), ".live.bw"), "", "HEAD").status, 200);
  for (const std::string& path :
       Words{"/", "/g/hub.txt", "//g/hub.txt", "/public/g/hub.txt", "/public/", "/public/state.json",
             "/public/open" + stored, "/public/open/../g/hub.txt", "/public/_viewer/open/aliases.txt",
             secret.substr(0, 20) + "/g/hub.txt", secret + "/../token", secret + "/g/../../token",
             secret + "/g/x/..%2F..%2Ftoken.stored.bw", secret + "/token"}) {
    const HttpAnswer answer = Fetch(daemon->Url(path));
    EXPECT_EQ(answer.status, 404) << path;
    EXPECT_THAT(answer.body, Not(HasSubstr(secret)));
  }
  EXPECT_THAT(daemon->process().Printed().err, Not(HasSubstr(secret)));
}

TEST_F(Hub, AHangUpStopsTheWork) {
  Random random(1);
  const Daemon daemon(
      data, {"--live-step", "1", "--genome",
             "g=" + folder.Write("g.fa", AsFasta({{"a", RandomDna(random, 20'000'000)}})), "--model", "m=" + model});
  const std::string path = ReplaceAll(LinkIn(daemon.ready()["hubs"]["g"], ".live.bw"), daemon.Url(""), "");
  {
    const Socket reader(daemon.ready()["http"]);
    reader.Send("GET " + path + " HTTP/1.0\r\nRange: bytes=2000000-\r\n\r\n");
    EXPECT_THAT(reader.Receive(8192), testing::StartsWith("HTTP/1.0 206"));
  }
  WaitUntil([&] { return daemon.Metric(R"(cistream_requests_total{method="track",status="206"})") == 1; });
  EXPECT_LT(daemon.Metric("cistream_live_windows_total"), 200'000) << "of 20 million";
}

TEST_F(Hub, SlowAndIdleClientsCannotExhaustIt) {
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
  const auto daemon = StartDaemon({"--quiet"});
  const std::string url = LinkIn(daemon->ready()["hubs"]["g"], ".live.bw");
  const std::array<std::string, 3> behaviours = {"", "GET /hea",
                                                 "GET " + ReplaceAll(url, daemon->Url(""), "") + " HTTP/1.1\r\n\r\n"};
  std::list<Socket> clients;
  for (std::size_t i = 0; i < 1500; ++i) clients.emplace_back(daemon->ready()["http"]).Send(behaviours[i % 3]);
  EXPECT_EQ(Fetch(url, "Range: bytes=0-3\r\n").body, "\x26\xFC\x8F\x88");
  EXPECT_EQ(daemon->Run({"score", "m", peaks, "--genome", "g"}).status, 0);
  EXPECT_EQ(clients.front().Receive(), "") << "the longest idle were dropped";
}

TEST_F(Hub, PrintsItsLinks) {
  const Outcome local = StartDaemon()->Run({"hub"});
  EXPECT_THAT(local.Table(), ElementsAre(testing::_, ElementsAre("viewer", testing::StartsWith("http://127.0.0.1:")),
                                         ElementsAre("hub g", testing::EndsWith("/g/hub.txt")),
                                         ElementsAre("tunnel", testing::StartsWith("ssh -L "))));
  EXPECT_THAT(local.err, HasSubstr("UCSC needs a public address"));
  const auto daemon = StartDaemon({"--public-url", "https://example.org/x/", "--publish", "g"});
  EXPECT_EQ(daemon->Run({"hub", "--json"}).Json()["public_hubs"]["g"], "https://example.org/x/public/g/hub.txt");
  EXPECT_THAT(daemon->Run({"hub"}).Text() + daemon->ready().dump() + Fetch(daemon->Url("/public/g/hub.txt")).body,
              Not(HasSubstr("http:/")));
}

TEST_F(Hub, StaticHubsNeedNoDaemon) {
  const std::string odd_model = folder.Write("my <b>\nmodel.cism", ReadFile(model));
  ASSERT_EQ(
      Cistream({"scan", odd_model, "--genome", EnsemblGenome(), "--hub", folder / "new/hub", "--assembly", "hg38"})
          .status,
      0);
  EXPECT_THAT(folder.Names("new/hub"), ElementsAre("hub.txt", "my__b__model.bw", "my__b__model.predictions.bb"));
  const nlohmann::json scanned = ReadHub(folder / "new/hub/hub.txt", "chr2", 0, 200'700);
  EXPECT_EQ(scanned["genome"], (nlohmann::json{{"genome", "hg38"}}));
  EXPECT_THAT(ReadBigBed(folder / "new/hub/my__b__model.predictions.bb"), testing::StartsWith("chr1\t"));

  const auto daemon = StartDaemon();
  EXPECT_THAT(daemon->Run({"hub", "--export", folder / "exported"}).Refusal(), HasSubstr("scan --name"));
  EXPECT_FALSE(std::filesystem::exists(folder / "exported"));
  ASSERT_EQ(daemon->Run({"scan", "m", "--genome", "g", "--name", "t"}).status, 0);
  ASSERT_EQ(daemon->Run({"hub", "--export", folder / "exported"}).status, 0);
  EXPECT_THAT(folder.Names("exported"), ElementsAre("g.2bit", "hub.txt", "t.bw", "t.predictions.bb"));
  const nlohmann::json exported = ReadHub(folder / "exported/hub.txt", "chr2", 0, 200'700);
  EXPECT_EQ(exported["genome"]["twoBitPath"], "g.2bit");
  ExpectSameLevels(exported["tracks"]["stored_t"]["levels"], scanned["tracks"]["stored_my__b__model"]["levels"]);
}

TEST_F(Hub, TheViewerDrawsAModelAndCallsNoOtherHost) {
  const Daemon daemon(data);
  const auto view = [&](const Words& arguments) {
    const nlohmann::json seen =
        RunProgram(Words{"node", SourceFile("tests/browser/view_page.js"), daemon.ready()["viewer"]} + arguments)
            .Json();
    EXPECT_THAT(seen["foreign"], IsEmpty());
    EXPECT_THAT(seen["problems"], IsEmpty());
    return seen;
  };
  EXPECT_THAT(view({})["text"], HasSubstr("cistream --server " + daemon.address() + " genome add"));

  const std::string label = "<script>alert(1)<script><img src=x onerror=alert(2)>.bed";
  ASSERT_EQ(daemon.Run({"genome", "add", "hg38", EnsemblGenome()}).status, 0);
  ASSERT_EQ(daemon.Run({"train", folder.Write(label, ReadFile(peaks)), "--genome", "hg38", "--name", "liver"}).status,
            0);
  const nlohmann::json seen = view({"chr10:20,001-150,000"});
  EXPECT_EQ(seen["locus"], "10:20,001-150,000");
  EXPECT_THAT(seen["pixels"], testing::Each(testing::Gt(20))) << "scores, predictions and peaks";
  EXPECT_THAT(seen["stepped"]["label"], HasSubstr("Prediction 2 of"));
  EXPECT_THAT(seen["text"], testing::AllOf(HasSubstr(label), HasSubstr("train liver"), HasSubstr("auROC")));
}

}  // namespace cistream::test
