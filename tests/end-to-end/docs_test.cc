// Runs the examples of docs/api.md as they are written.

#include <sstream>

#include "base/file.h"
#include "end-to-end/world_files.h"

namespace cistream::test {
namespace {

// The first block in `language` after `heading`.
std::string ExampleAfter(const std::string& heading, const std::string& language) {
  const std::string page = ReadFile(SourceFile("docs/api.md"));
  const std::size_t start = page.find('\n', page.find("```" + language, page.find(heading)));
  return page.substr(start, page.find("```", start) - start);
}

}  // namespace

class ApiExamples : public WorldFiles {
 protected:
  const Daemon daemon{data, {"--genome", "hg19=" + genome, "--model", "liver=" + model}};
  const Environment environment = {
      {"CISTREAM_SERVER", daemon.address()}, {"CISTREAM_TOKEN", daemon.Token()}, {"PYTHONPATH", folder / "stubs"}};
  const float peak_score = ScoreOf(*trained, world.Letters("chr1", 2000, 2300));
};

TEST_F(ApiExamples, Grpcurl) {
  if (!IsOnPath("grpcurl") && EnvironmentVariable("CI").empty()) GTEST_SKIP() << "grpcurl is not on PATH";
  std::istringstream printed(RunProgram({"bash", "-e", "-c", ExampleAfter("### grpcurl", "sh")}, environment).Text());
  std::array<nlohmann::json, 3> replies;
  for (nlohmann::json& reply : replies) printed >> reply;
  EXPECT_EQ(replies[0]["resource"]["name"], "liver");
  EXPECT_EQ(replies[1]["results"][0]["scores"][0].get<float>(), peak_score);
  EXPECT_EQ(daemon.Run({"job", "watch", replies[2]["job"]["id"]}).status, 0);
}

TEST_F(ApiExamples, Python) {
  std::filesystem::create_directory_symlink(SourceFile("proto"), folder / "proto");
  ASSERT_EQ(RunProgram({"env", "--chdir", folder.path(), "bash", "-e", "-c", ExampleAfter("### Python", "sh")}).err,
            "");
  const Cells lines = ParseTable(ReplaceAll(
      RunProgram({"/usr/bin/python3", "-c", ExampleAfter("### Python", "python")}, environment).Text(), " ", "\t"));
  ASSERT_EQ(lines.size(), 6U);
  EXPECT_EQ(lines[0][0], "chr1:2000-2300");
  EXPECT_EQ(std::stof(lines[0][1]), peak_score);
  EXPECT_THAT(lines[2], ElementsAre("lost", "nan"));
  EXPECT_THAT(lines[4], ElementsAre("track", "chr1", "1985", "50", "7"));
  EXPECT_GT(std::stod(lines[5].at(1)), 0.6);
}

}  // namespace cistream::test
