#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace cistream::test {

// A new folder, removed with all in it at the end.
class Folder {
 public:
  Folder();
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder();

  [[nodiscard]] std::string path() const { return path_; }
  std::string operator/(std::string_view name) const { return path_ / name; }

  // Returns the file's path.
  std::string Write(std::string_view name, std::string_view content) const;

  // Sorted, hidden ones too.
  [[nodiscard]] std::vector<std::string> Names(std::string_view subfolder = "") const;

 private:
  std::filesystem::path path_;
};

std::string ReadFile(const std::string& path);

// Plain or gzip.
std::string ReadText(const std::string& path);

// `mode` is htslib's: "w" for BGZF, "wg" for gzip.
std::string Compress(std::string_view text, const char* mode);

std::string ReplaceAll(std::string_view text, const std::string& from, const std::string& to);

// Tab-separated text as rows of cells.
using Cells = std::vector<std::vector<std::string>>;
Cells ParseTable(std::string_view text);

// A file of the repository.
std::string SourceFile(std::string_view name);

// A file of the public data sets, which lie in ../shared/data or CISTREAM_TEST_DATA.
std::string SharedData(std::string_view name);
bool HasSharedData();

}  // namespace cistream::test

// Skips the test if the public data sets are absent; in CI, fails it.
#define NEED_SHARED_DATA()                                                                \
  if (!::cistream::test::HasSharedData()) {                                               \
    if (!::cistream::EnvironmentVariable("CI").empty()) FAIL() << "../shared is missing"; \
    GTEST_SKIP() << "../shared is absent";                                                \
  }
