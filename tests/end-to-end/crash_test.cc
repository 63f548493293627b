#include <csignal>
#include <list>
#include <set>
#include <thread>

#include "end-to-end/world_files.h"
#include "store/catalog.h"

namespace cistream::test {

using Crashes = WorldFiles;

// Each round starts uploads, a training and scans, kills the daemon at a random moment, and looks at what a new one
// has.
TEST_F(Crashes, LoseNothingThatWasAcknowledgedAndShowNothingHalfWritten) {
  const int kills = LongRun() ? 100 : 8;
  Random random(1);
  const std::string large = folder.Write("large.fa", AsFasta({{"chr1", RandomDna(random, 8'000'000)}}));
  struct Work {
    std::string kind;
    Words (*command)(const Words& with, const std::string& name);
    Words with;
  };
  const auto upload = [](const Words& with, const std::string& name) { return Words{with[0], "add", name, with[1]}; };
  const auto job = [](const Words& with, const std::string& name) { return with + Words{"--name", name}; };
  const std::vector<Work> works = {{"genome", upload, {"genome", large}},
                                   {"model", upload, {"model", model}},
                                   {"signal", upload, {"signal", peaks}},
                                   {"model", job, {"train", peaks, "--genome", "g", "--word-length", "9"}},
                                   {"track", job, {"scan", "m", "--genome", "g", "--step", "2"}}};

  // An undisturbed round shows what a whole result is, and how long a round takes.
  auto daemon = StartDaemon({"--quiet"});
  std::map<std::string, std::string> whole;  // versions, by the part of a name after the round's number
  std::set<std::string> acknowledged;
  auto round_time = std::chrono::steady_clock::duration();
  int interrupted = 0;
  for (int round = 0; round <= kills; ++round) {
    const auto start = std::chrono::steady_clock::now();
    const std::string detached =
        daemon->Run(job(works[3].with, fmt::format("{}-3.detached", round)) + Words{"--detach"}).Table().at(0).at(0);
    std::list<Process> clients;
    for (std::size_t i = 0; i < works.size(); ++i) {
      clients.emplace_back(Words{Built("cistream")} + works[i].command(works[i].with, fmt::format("{}-{}", round, i)),
                           daemon->ClientEnvironment());
    }
    if (round > 0) {
      std::this_thread::sleep_for(round_time * random.Below(100) / 100);
      daemon->process().Signal(SIGKILL);
    }
    for (std::size_t i = 0; Process & client : clients) {
      const bool done = client.Wait().status == 0;
      if (done) acknowledged.insert(fmt::format("{}-{}", round, i));
      interrupted += done ? 0 : 1;
      ++i;
    }
    if (round == 0) {
      ASSERT_EQ(daemon->Run({"job", "watch", detached}).status, 0);
      round_time = std::chrono::steady_clock::now() - start;
    }
    daemon.reset();
    daemon = std::make_unique<Daemon>(data, Words{"--quiet"});

    const Outcome watched = daemon->Run({"job", "watch", detached});
    if (watched.status == 0) acknowledged.insert(fmt::format("{}-3.detached", round));
    EXPECT_TRUE(watched.status == 0 || watched.err.find("the daemon died") != std::string::npos) << watched.err;
    for (const auto& row : daemon->Run({"job", "list"}).Table())
      EXPECT_THAT((Words{"state", "done", "failed"}), Contains(row.at(3)));
    std::set<std::string> missing = acknowledged;
    std::set<std::string> named_objects;
    for (const char* const kind : {"genome", "model", "signal", "track"}) {
      const nlohmann::json list = daemon->Run({kind, "list", "--json"}).Json();
      for (const nlohmann::json& row : list["rows"]) {
        const std::string name = row["name"];
        const std::string role = name.substr(name.find('-') + 1);
        if (round == 0) whole[role] = row["version"];
        EXPECT_EQ(row["version"], whole.at(role)) << name;
        missing.erase(name);
        named_objects.insert(row["version"]);
      }
    }
    ASSERT_THAT(missing, IsEmpty());
    ASSERT_THAT(folder.Names("data/objects"), testing::ElementsAreArray(named_objects));
    for (const std::string& version : named_objects)
      ASSERT_EQ(VersionOf(ReadFile(data + "/objects/" + version)), version);
  }
  EXPECT_GE(interrupted, kills / 2);
  RecordProperty("interrupted", interrupted);
  RecordProperty("acknowledged", static_cast<int>(acknowledged.size()));
}

}  // namespace cistream::test
