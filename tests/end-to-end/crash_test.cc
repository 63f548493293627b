#include <csignal>
#include <map>
#include <set>
#include <thread>

#include "end-to-end/world_files.h"
#include "store/catalog.h"

namespace cistream::test {

// Resources are named ROUND-ROLE, and each role always has the same content.
class Crashes : public WorldFiles {
 protected:
  // Starts uploads, a training and a scan. Those of round 0 show what a whole result is, and how long they take.
  void RunRound(int round, std::chrono::steady_clock::duration kill_after) {
    const auto name = [&](std::string_view role) { return fmt::format("{}-{}", round, role); };
    const Words training = {"train", peaks, "--genome", "g", "--word-length", "9", "--name"};
    const std::string detached = daemon->Run(training + Words{name("detached"), "--detach"}).Table().at(0).at(0);
    const std::map<std::string, Words> commands = {
        {name("genome"), {"genome", "add", name("genome"), large}},
        {name("model"), {"model", "add", name("model"), model}},
        {name("signal"), {"signal", "add", name("signal"), peaks}},
        {name("trained"), training + Words{name("trained")}},
        {name("scan"), {"scan", "m", "--genome", "g", "--step", "2", "--name", name("scan")}}};
    std::map<std::string, Process> clients;
    for (const auto& [result, command] : commands)
      clients.try_emplace(result, Words{Built("cistream")} + command, daemon->ClientEnvironment());
    if (round > 0) {
      std::this_thread::sleep_for(kill_after);
      daemon->process().Signal(SIGKILL);
    }
    for (auto& [result, client] : clients) (client.Wait().status == 0 ? acknowledged : interrupted).insert(result);
    if (round > 0) {
      daemon.reset();
      daemon = std::make_unique<Daemon>(data, Words{"--quiet"});
    }
    const Outcome watched = daemon->Run({"job", "watch", detached});
    (watched.status == 0 ? acknowledged : interrupted).insert(name("detached"));
    EXPECT_TRUE(watched.status == 0 || watched.err.find("the daemon died") != std::string::npos) << watched.err;
  }

  void ExpectAllWhole() {
    for (const auto& row : daemon->Run({"job", "list"}).Table())
      EXPECT_THAT((Words{"state", "done", "failed"}), Contains(row.at(3)));
    std::set<std::string> missing = acknowledged;
    std::set<std::string> named_objects;
    for (const char* const kind : {"genome", "model", "signal", "track"}) {
      const nlohmann::json list = daemon->Run({kind, "list", "--json"}).Json();
      for (const nlohmann::json& row : list["rows"]) {
        const std::string name = row["name"];
        const std::string version = row["version"];
        EXPECT_EQ(version_of_role.try_emplace(name.substr(name.find('-') + 1), version).first->second, version) << name;
        missing.erase(name);
        named_objects.insert(version);
      }
    }
    EXPECT_THAT(missing, IsEmpty());
    EXPECT_THAT(folder.Names("data/objects"), testing::ElementsAreArray(named_objects));
    for (const std::string& version : named_objects)
      EXPECT_EQ(VersionOf(ReadFile(folder / ("data/objects/" + version))), version);
  }

  Random random{1};
  const std::string large = folder.Write("large.fa", AsFasta({{"chr1", RandomDna(random, 8'000'000)}}));
  std::unique_ptr<Daemon> daemon = StartDaemon({"--quiet"});
  std::map<std::string, std::string> version_of_role;
  std::set<std::string> acknowledged;
  std::set<std::string> interrupted;
};

TEST_F(Crashes, LoseNothingThatWasAcknowledgedAndShowNothingHalfWritten) {
  const auto start = std::chrono::steady_clock::now();
  RunRound(0, {});
  const auto round_time = std::chrono::steady_clock::now() - start;
  ASSERT_THAT(interrupted, IsEmpty());
  ExpectAllWhole();
  const int kills = LongRun() ? 100 : 8;
  for (int round = 1; round <= kills && !HasFailure(); ++round) {
    RunRound(round, round_time * random.Below(100) / 100);
    ExpectAllWhole();
  }
  EXPECT_GE(std::ssize(interrupted), kills / 2);
  RecordProperty("interrupted", static_cast<int>(interrupted.size()));
  RecordProperty("acknowledged", static_cast<int>(acknowledged.size()));
}

}  // namespace cistream::test
