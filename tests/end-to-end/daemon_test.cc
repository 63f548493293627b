#include <sys/resource.h>

#include <csignal>

#include "end-to-end/world_files.h"
#include "store/catalog.h"

namespace cistream::test {
namespace {

nlohmann::json JobRow(const Daemon& daemon, const std::string& id) {
  const nlohmann::json list = daemon.Run({"job", "list", "--json"}).Json();
  for (const nlohmann::json& row : list["rows"]) {
    if (row["id"] == id) return row;
  }
  throw std::runtime_error("no job " + id);
}

std::string Detach(const Daemon& daemon, const Words& job, const std::string& name) {
  return daemon.Run(job + Words{"--name", name, "--detach"}).Table().at(0).at(0);
}

Words NamesOf(const Daemon& daemon, const std::string& kind) {
  Words names;
  for (const auto& row : daemon.Run({kind, "list"}).Table()) names.push_back(row[0]);
  return {names.begin() + 1, names.end()};
}

}  // namespace

using Service = WorldFiles;

TEST_F(Service, GivesWhatLocalCommandsGive) {
  const auto daemon = StartDaemon();
  const auto commands = [&](const std::string& m, const std::string& g) {
    return std::vector<Words>{
        {"score", m, peaks, "--genome", g},
        {"scan", m, "--genome", g, "--region", "chr2:1-20000"},
        {"scan", m, "--genome", g, "--bigwig", "-"},
        {"scan", m, "--genome", g, "--bigbed", "-", "--recall", "0.5"},
        {"negatives", peaks, "--genome", g},
        {"evaluate", m, peaks, genome, "--genome", g},
        {"words", m},
        {"train", peaks, "--genome", g, "--preset", "kmer-svm", "-o", "/dev/null", "--held-out", "-"}};
  };
  const std::vector<Words> local = commands(model, genome);
  const std::vector<Words> remote = commands("m", "g");
  for (std::size_t i = 0; i < local.size(); ++i) {
    const std::string expected = Cistream(local[i]).Text();
    EXPECT_GT(expected.size(), 100U);
    EXPECT_TRUE(daemon->Run(remote[i]).Text() == expected) << testing::PrintToString(remote[i]);
  }
}

TEST_F(Service, KeepsEveryKindOfResourceAcrossRestartsAndDaemons) {
  auto daemon = StartDaemon();
  const Daemon second(data);
  EXPECT_GT(daemon
                ->Run({"train", peaks, "--genome", "g", "--preset", "kmer-svm", "--name", "k", "-o", folder / "k.cism",
                       "--json"})
                .Json()["cv"]["auroc"],
            0.8);
  ASSERT_EQ(second.Run({"scan", "k", "--genome", "g", "--name", "t", "--bigwig", folder / "t.bw"}).status, 0);
  EXPECT_EQ(daemon->Run({"track", "add", "copy", folder / "t.bw", "--json"}).Json()["track"]["genomes"][0], "g");
  EXPECT_EQ(daemon->Run({"signal", "add", "reads", peaks, "--json"}).Json()["format"], "BED");
  EXPECT_EQ(daemon->Run({"genome", "add", "z", folder.Write("z.gz", Compress(ReadFile(genome), "wg")), "--json"})
                .Json()["genome"]["contigs"],
            4);
  ASSERT_EQ(second.Run({"model", "remove", "m"}).status, 0);
  EXPECT_THAT(daemon->Run({"words", "m"}).Refusal(), HasSubstr("no model named m"));

  daemon->process().Signal(SIGTERM);
  EXPECT_EQ(daemon->process().Wait().status, 0);
  daemon = std::make_unique<Daemon>(data);
  EXPECT_THAT(NamesOf(*daemon, "genome"), ElementsAre("g", "z"));
  EXPECT_THAT(NamesOf(*daemon, "model"), ElementsAre("k"));
  EXPECT_THAT(NamesOf(*daemon, "track"), ElementsAre("copy", "t", "t.predictions"));
  for (const auto& [kind, name, file] :
       {std::tuple("model", "k", folder / "k.cism"), {"track", "t", folder / "t.bw"}, {"signal", "reads", peaks}}) {
    EXPECT_TRUE(daemon->Run({kind, "get", name, "-o", "-"}).Text() == ReadFile(file)) << kind;
  }
  ASSERT_EQ(daemon->Run({"genome", "get", "z", "-o", folder / "z.2bit"}).status, 0);
  EXPECT_EQ(Cistream({"score", model, peaks, "--genome", folder / "z.2bit"}).Text(),
            Cistream({"score", model, peaks, "--genome", genome}).Text());
}

TEST_F(Service, RefusesPathsAndFilesOfTheWrongKind) {
  const auto daemon = StartDaemon();
  for (const Words& command : {Words{"model", "add", "../x", model},
                               {"model", "get", "../../token", "-o", "-"},
                               {"genome", "remove", "../model/m"},
                               {"score", model, peaks, "--genome", "g"},
                               {"score", "m", peaks, "--genome", genome},
                               {"job", "watch", "../token"},
                               {"scan", "m", "--genome", "g", "--name", "a/b"}}) {
    EXPECT_THAT(daemon->Run(command).Refusal(), HasSubstr("is not a name"));
  }
  EXPECT_THAT(daemon->Run({"model", "add", "m", peaks}).Refusal(), HasSubstr("not a cistream model"));
  EXPECT_THAT(daemon->Run({"genome", "add", "g", peaks}).Refusal(), HasSubstr("not FASTA"));
  EXPECT_THAT(daemon->Run({"track", "add", "t", peaks}).Refusal(), HasSubstr("neither a bigWig"));
  EXPECT_THAT(daemon->Run({"signal", "add", "s", model}).Refusal(), HasSubstr("not plain text"));
  EXPECT_THAT(
      daemon->Run({"train", folder.Write("bad.bed", world.NarrowPeak() + "oops\n"), "--genome", "g", "--name", "half"})
          .Refusal(),
      HasSubstr("oops"));
  EXPECT_EQ(daemon->Run({"job", "list"}).Table().size(), 1U);
  EXPECT_EQ(daemon->Run({"score", "m", peaks, "--genome", "g"}).status, 0);
}

TEST_F(Service, JobsQueueOutliveTheirClientsAndCanBeCancelled) {
  const auto daemon = StartDaemon({"--max-jobs", "1"});
  const std::string slow = Detach(*daemon, SlowTraining("g"), "slow");
  const std::string quick = Detach(*daemon, {"scan", "m", "--genome", "g"}, "quick");
  WaitUntil([&] { return JobRow(*daemon, slow)["stage"] == "training" && JobRow(*daemon, slow)["progress"] > 0; });
  EXPECT_EQ(JobRow(*daemon, quick)["state"], "queued");
  ASSERT_EQ(daemon->Run({"genome", "remove", "g"}).status, 0);  // jobs hold their own
  EXPECT_THAT(Daemon(data).Run({"job", "cancel", slow}).Table().at(1), ElementsAre(slow, "cancelled"));
  EXPECT_GT(daemon->Run({"job", "watch", quick, "--json"}).Json()["predictions"]["count"], 0);
  EXPECT_EQ(daemon->Run({"job", "watch", slow}).status, 1);
  EXPECT_THAT(NamesOf(*daemon, "model"), ElementsAre("m"));

  ASSERT_EQ(daemon->Run({"genome", "add", "g", genome}).status, 0);
  const Process attached(Words{Built("cistream")} + SlowTraining("g") + Words{"--name", "attached"},
                         daemon->ClientEnvironment());
  WaitUntil([&] { return daemon->Metric("cistream_jobs_running") == 1; });
  attached.Signal(SIGKILL);
  WaitUntil([&] { return daemon->Run({"job", "list"}).Table().at(3).at(3) == "cancelled"; });
}

TEST_F(Service, AJobThatCannotFitIsRefusedBeforeItStarts) {
  const auto daemon = StartDaemon({"--job-memory", "100MiB"});
  const Outcome refused = daemon->Run(SlowTraining("g") + Words{"--name", "big"});
  EXPECT_EQ(refused.status, 1);
  EXPECT_THAT(refused.err, HasSubstr("only 100 MiB are allowed"));
  EXPECT_EQ(daemon->Metric(R"(cistream_requests_total{method="Train",status="RESOURCE_EXHAUSTED"})"), 1);
  EXPECT_EQ(daemon->Run({"job", "list"}).Table().size(), 1U);
  EXPECT_EQ(daemon->Run({"train", peaks, "--genome", "g", "--preset", "kmer-svm", "--name", "small"}).status, 0);
}

TEST_F(Service, StopsGracefully) {
  auto daemon = StartDaemon({"--stop-grace", "1"});
  const std::string slow = Detach(*daemon, SlowTraining("g"), "slow");
  daemon->process().Signal(SIGTERM);
  WaitUntil([&] { return Fetch(daemon->Url("/healthz")).status == 503; });
  EXPECT_EQ(daemon->process().Wait().status, 0);
  daemon = std::make_unique<Daemon>(data, Words{"--stop-grace", "100"});
  EXPECT_THAT(JobRow(*daemon, slow)["error"], HasSubstr("was stopped"));

  Detach(*daemon, {"train", peaks, "--genome", "g"}, "finishes");
  daemon->process().Signal(SIGTERM);
  EXPECT_EQ(daemon->process().Wait().status, 0);
  EXPECT_THAT(NamesOf(Daemon(data), "model"), ElementsAre("finishes", "m"));
}

TEST_F(Service, ADamagedFileLeavesTheRestWorking) {
  const auto daemon = StartDaemon();
  const std::string other = folder.Write("other.cism", EncodeModelFile(*MotifModel(2)));
  const std::string version = daemon->Run({"model", "add", "other", other, "--json"}).Json()["version"];
  folder.Write("data/objects/" + version, ReadFile(other).replace(100, 1, "?"));
  EXPECT_THAT(daemon->Run({"words", "other"}).Refusal(), HasSubstr("the stored model other is damaged"));
  EXPECT_THAT(daemon->Run({"model", "get", "other", "-o", folder / "copy"}).Refusal(), HasSubstr("damaged"));
  EXPECT_EQ(daemon->Run({"words", "m"}).status, 0);
  ASSERT_EQ(daemon->Run({"model", "add", "other", other}).status, 0);
  EXPECT_EQ(daemon->Run({"words", "other"}).status, 0);
}

TEST_F(Service, AGenomeThatIsDamagedWhileLoadedGivesNoWrongScore) {
  const auto daemon = StartDaemon();
  const Words scoring = {"score", "m", peaks, "--genome", "g"};
  const std::string expected = daemon->Run(scoring).Text();
  const std::string object = folder / ("data/objects/" + daemon->Run({"genome", "list"}).Table().at(1).at(1));
  std::filesystem::resize_file(object, 4096);
  EXPECT_THAT(daemon->Run(scoring).Refusal(), HasSubstr("the stored genome g is damaged"));
  ASSERT_EQ(daemon->Run({"genome", "add", "g", genome}).status, 0);
  EXPECT_EQ(daemon->Run(scoring).Text(), expected);
}

TEST_F(Service, ARestartDoesNotUndoAReplacement) {
  const auto version_of_m = [](const Daemon& daemon) { return daemon.Run({"model", "list"}).Table().at(1).at(1); };
  const std::string replacement =
      StartDaemon()
          ->Run({"model", "add", "m", folder.Write("2.cism", EncodeModelFile(*MotifModel(2))), "--json"})
          .Json()["version"];
  EXPECT_EQ(version_of_m(*StartDaemon()), replacement);
  folder.Write("model.cism", EncodeModelFile(*MotifModel(3)));
  EXPECT_EQ(version_of_m(*StartDaemon()), VersionOf(ReadFile(model)));
}

// A limit on file size fails writes as a full disk does, and needs no privileges.
TEST_F(Service, FailedWritesLeaveTheRestWorking) {
  const auto daemon = StartDaemon({"--quiet"});
  const std::vector<std::string> objects = folder.Names("data/objects");
  rlimit limit = {8192, RLIM_INFINITY};
  ASSERT_EQ(prlimit(daemon->process().id(), RLIMIT_FSIZE, &limit, nullptr), 0);
  for (const Words& command :
       {Words{"genome", "add", "g", genome}, {"train", peaks, "--genome", "g", "--word-length", "8", "--name", "m"}}) {
    const Outcome outcome = daemon->Run(command);
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("writing to the data directory: File too large"));
  }
  EXPECT_EQ(folder.Names("data/objects"), objects);
  EXPECT_EQ(daemon->Run({"score", "m", peaks, "--genome", "g"}).Text(),
            Cistream({"score", model, peaks, "--genome", genome}).Text());
  limit.rlim_cur = RLIM_INFINITY;
  ASSERT_EQ(prlimit(daemon->process().id(), RLIMIT_FSIZE, &limit, nullptr), 0);
  EXPECT_EQ(daemon->Run({"genome", "add", "g2", genome}).status, 0);
}

TEST_F(Service, ReadsASettingsFileAndRefusesUnknownKeys) {
  const Daemon daemon(
      data, {"--config",
             folder.Write("a.toml", fmt::format("model = [\"a={0}\", \"b={0}\"]\nmax-jobs = 1\ngrpc = \"overridden\"\n",
                                                model))});
  EXPECT_THAT(NamesOf(daemon, "model"), ElementsAre("a", "b"));
  EXPECT_THAT(RunProgram({Built("cistreamd"), "--config", folder.Write("b.toml", "max-jbos = 1\n")}).Refusal(),
              HasSubstr("max-jbos"));
}

TEST_F(Service, ASecondDaemonOnABusyPortExitsWithTheAddress) {
  const Daemon first(data);
  for (const std::string protocol : {"grpc", "http"}) {
    const std::string taken = first.ready()[protocol];
    const Outcome second = RunProgram({Built("cistreamd"), "--data", data, "--model", "m=" + model, "--" + protocol,
                                       taken, protocol == "grpc" ? "--http" : "--grpc", "127.0.0.1:0"});
    EXPECT_EQ(second.status, 1);
    EXPECT_THAT(second.err, HasSubstr("cannot listen on " + taken));
  }
  EXPECT_THAT(NamesOf(first, "model"), IsEmpty());
}

TEST_F(Service, LogsOneLinePerRequestWithNoSecretInIt) {
  const auto daemon = StartDaemon();
  const std::string letters = "GATTACAGATTACAGATTACA";
  ASSERT_EQ(daemon->Run({"score", "m", folder.Write("a.fa", ">" + letters + "\n" + letters + "\n")}).status, 0);
  EXPECT_THAT(daemon->Run({"words", letters}).Refusal(), HasSubstr(letters));
  EXPECT_EQ(Fetch(daemon->Url("/healthz")).body, "ok\n");
  EXPECT_EQ(Fetch(daemon->Url("/" + daemon->Token())).status, 404);
  EXPECT_EQ(Fetch(daemon->Url("/healthz"), "", "DELETE").status, 405);
  const std::string log = daemon->process().Printed().err;
  EXPECT_THAT(log, Not(HasSubstr(letters)));
  EXPECT_THAT(log, Not(HasSubstr(daemon->Token())));
  Words requests;
  for (const auto& line : ParseTable(log)) {
    const nlohmann::json entry = nlohmann::json::parse(line[0]);
    if (entry.contains("method"))
      requests.push_back(entry["method"].get<std::string>() + " " + entry["status"].get<std::string>());
  }
  EXPECT_THAT(requests,
              ElementsAre("StreamScores OK", "ListWords NOT_FOUND", "healthz 200", "unknown 404", "unknown 405"));
  EXPECT_EQ(daemon->Metric(R"(cistream_request_seconds_bucket{method="StreamScores",le="+Inf"})"), 1);
  EXPECT_GT(daemon->Metric("cistream_model_bytes"), 0);
}

}  // namespace cistream::test
