#include "store/data_directory.h"

#include <atomic>
#include <thread>

#include "store/intake.h"
#include "support/checks.h"
#include "support/files.h"
#include "support/models.h"

namespace cistream::test {
namespace {

constexpr v1::ResourceKind kModelKind = v1::RESOURCE_KIND_MODEL;

std::string KeepBytes(const DataDirectory& directory, const std::string& name, std::string_view bytes) {
  File file = Must(directory.NewFile());
  Must(file.Write(bytes));
  std::array additions = {DataDirectory::Addition{&file, {}}};
  additions[0].resource.set_kind(kModelKind);
  additions[0].resource.set_name(name);
  Must(directory.Keep(additions));
  return additions[0].resource.version();
}

}  // namespace

TEST(DataDirectory, KeepsAFileForAsLongAsItHasAName) {
  const Folder folder;
  const DataDirectory directory = Must(DataDirectory::Open(folder / "data"));
  const std::string shared = KeepBytes(directory, "a", "one");
  EXPECT_EQ(KeepBytes(directory, "b", "one"), shared);
  const DataDirectory::Stored held = Must(directory.Read(kModelKind, "a"));
  const std::string replacement = KeepBytes(directory, "a", "two");
  EXPECT_EQ(Must(directory.Read(kModelKind, "b")).content.bytes, "one");
  Must(directory.Remove(kModelKind, "b"));
  EXPECT_THAT(folder.Names("data/objects"), ElementsAre(replacement));
  EXPECT_EQ(held.content.bytes, "one");
  EXPECT_THAT(ErrorOf(directory.Find(kModelKind, "b"), StatusCode::kNotFound), HasSubstr("no model named b"));
}

TEST(DataDirectory, RefusesNamesThatAreNotPlain) {
  const Folder folder;
  const DataDirectory directory = Must(DataDirectory::Open(folder / "data"));
  for (const std::string& name :
       {std::string("../x"), std::string("a/b"), std::string(".a"), std::string("-a"), std::string(),
        std::string("a b"), std::string("a\n"), std::string("a\0b", 3), std::string(101, 'a')}) {
    EXPECT_THAT(ErrorOf(directory.Find(kModelKind, name)), HasSubstr("is not a name"));
    EXPECT_THAT(ErrorOf(directory.Remove(kModelKind, name)), HasSubstr("is not a name"));
  }
}

TEST(DataDirectory, CleansUpAfterACrashButNeverGuesses) {
  const Folder folder;
  const std::string version = KeepBytes(Must(DataDirectory::Open(folder.path())), "a", "one");
  folder.Write("objects/orphan", "x");
  folder.Write("objects/.cistream-1234", "x");
  const DataDirectory directory = Must(DataDirectory::Open(folder.path()));
  EXPECT_THAT(folder.Names("objects"), ElementsAre(version));

  folder.Write("names/model/a", "garbage");
  Must(DataDirectory::Open(folder.path()));
  EXPECT_THAT(folder.Names("objects"), ElementsAre(version));
  EXPECT_THAT(Must(directory.List(kModelKind)).at(0).damage(), HasSubstr("damaged"));

  folder.Write("format", "cistream data directory, format 2\n");
  EXPECT_THAT(ErrorOf(DataDirectory::Open(folder.path()), StatusCode::kFailedPrecondition), HasSubstr("format 2"));
  std::filesystem::remove(folder / "format");
  EXPECT_THAT(ErrorOf(DataDirectory::Open(folder.path())), HasSubstr("not a data directory"));
  EXPECT_THAT(folder.Names("objects"), ElementsAre(version));
}

TEST(DataDirectory, CompletesAChangeOnlyIfItWasDecided) {
  const Folder folder;
  const DataDirectory directory = Must(DataDirectory::Open(folder.path()));
  for (const std::string stage : {"staged", "committed"}) {
    KeepBytes(directory, stage + ".1", stage);
    std::filesystem::create_directory(folder / stage);
    std::filesystem::rename(folder / fmt::format("names/model/{}.1", stage),
                            folder / fmt::format("{0}/model.{0}.1", stage));
    EXPECT_EQ(Must(DataDirectory::Open(folder.path())).Read(kModelKind, stage + ".1").ok(), stage == "committed");
  }
  EXPECT_EQ(folder.Names("objects").size(), 1U);
}

TEST(StoredCatalog, StaysWithinItsBudget) {
  const Folder folder;
  const DataDirectory directory = Must(DataDirectory::Open(folder.path()));
  const auto model = MotifModel();
  const auto budget = static_cast<std::int64_t>(model->model->MemoryUse() * 5 / 2);
  StoredCatalog catalog(directory, budget);
  for (const char* const name : {"a", "b", "c"}) KeepBytes(directory, name, EncodeModelFile(*model));
  const auto a = Must(catalog.GetModel("a")).item;
  const auto b = Must(catalog.GetModel("b")).item;
  EXPECT_EQ(Must(catalog.GetModel("a")).item, a);
  Must(catalog.GetModel("c"));
  EXPECT_TRUE(InRange(catalog.model_bytes(), budget / 2, budget));
  EXPECT_EQ(Must(catalog.GetModel("a")).item, a);
  EXPECT_NE(Must(catalog.GetModel("b")).item, b);
}

TEST(Concurrency, ReadersSeeOneWholeVersionWhileAModelIsReplaced) {
  const Folder folder;
  const DataDirectory directory = Must(DataDirectory::Open(folder.path()));
  const std::string letters = "ACGTTGACTCAGCATTGACCA";
  std::vector<std::string> files;
  std::map<std::string, float> score_of_version;
  for (const int seed : {1, 2}) {
    files.push_back(EncodeModelFile(*MotifModel(seed)));
    score_of_version[KeepBytes(directory, "m", files.back())] = ScoreOf(*MotifModel(seed), letters);
  }
  StoredCatalog catalog(directory, 1);
  std::atomic<bool> replacing = true;
  std::vector<std::jthread> readers(4);
  for (std::jthread& reader : readers) {
    reader = std::jthread([&] {
      while (replacing) {
        const auto model = catalog.GetModel("m");
        ASSERT_TRUE(model.ok()) << model.status();
        ASSERT_EQ(ScoreOf(*model->item, letters), score_of_version.at(model->version));
      }
    });
  }
  for (int i = 0; i < 60; ++i) KeepBytes(directory, "m", files[i % 2]);
  replacing = false;
}

}  // namespace cistream::test
