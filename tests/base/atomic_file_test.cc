#include "base/atomic_file.h"

#include <fcntl.h>
#include <unistd.h>

#include "support/checks.h"
#include "support/files.h"

namespace cistream::test {

TEST(AtomicFile, ShowsNothingUntilItIsCommitted) {
  const Folder folder;
  const std::string path = folder.Write("out", "old");
  {
    AtomicFile abandoned = Must(AtomicFile::Create(path));
    Must(abandoned.file().Write("lost"));
  }
  AtomicFile file = Must(AtomicFile::Create(path));
  Must(file.file().Write("new"));
  EXPECT_EQ(ReadFile(path), "old");
  EXPECT_THAT(folder.Names(), ElementsAre("out"));
  Must(file.Commit());
  EXPECT_EQ(ReadFile(path), "new");
  EXPECT_THAT(folder.Names(), ElementsAre("out"));
}

TEST(AtomicFile, KeepsLinksAndPrivacy) {
  const Folder folder;
  std::filesystem::permissions(folder.Write("target", "old"),
                               std::filesystem::perms::owner_read | std::filesystem::perms::owner_write);
  std::filesystem::create_symlink("target", folder / "link");
  Must(WriteFileAtomically(folder / "link", "new"));
  EXPECT_EQ(ReadFile(folder / "target"), "new");
  EXPECT_TRUE(std::filesystem::is_symlink(folder / "link"));
  EXPECT_EQ(static_cast<int>(std::filesystem::status(folder / "target").permissions()), 0600);
}

TEST(AtomicFile, PublishesAFileThatCannotBeLinked) {
  const Folder folder;
  const File file = Must(File::Open(folder.Write("gone", "content"), O_RDWR));
  unlink((folder / "gone").c_str());
  Must(Publish(file, folder / "out"));
  EXPECT_EQ(ReadFile(folder / "out"), "content");
  EXPECT_THAT(folder.Names(), ElementsAre("out"));
}

TEST(AtomicFile, FailsBeforeAnyWorkIsDone) {
  const Folder folder;
  EXPECT_THAT(ErrorOf(AtomicFile::Create(folder / "missing/out"), StatusCode::kNotFound), HasSubstr("missing/out"));
  EXPECT_THAT(ErrorOf(AtomicFile::Create(folder.path())), HasSubstr("is a folder"));
}

}  // namespace cistream::test
