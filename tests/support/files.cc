#include "support/files.h"

#include <htslib/bgzf.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <fstream>
#include <sstream>

#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "base/file.h"

namespace cistream::test {

Folder::Folder() {
  std::string pattern = std::filesystem::temp_directory_path() / "cistream-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot make a folder");
  path_ = pattern;
}

Folder::~Folder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string Folder::Write(std::string_view name, std::string_view content) const {
  std::ofstream(path_ / name, std::ios::binary) << content;
  return path_ / name;
}

std::vector<std::string> Folder::Names(std::string_view subfolder) const {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(path_ / subfolder))
    names.push_back(entry.path().filename());
  std::ranges::sort(names);
  return names;
}

std::string ReadFile(const std::string& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path);
  std::ostringstream content;
  content << file.rdbuf();
  return content.str();
}

std::string ReadText(const std::string& path) {
  gzFile file = gzopen(path.c_str(), "r");
  if (file == nullptr) throw std::runtime_error("cannot read " + path);
  std::string text;
  std::array<char, 1 << 16> buffer{};
  for (int got = 0; (got = gzread(file, buffer.data(), buffer.size())) > 0;) text.append(buffer.data(), got);
  gzclose(file);
  return text;
}

std::string Compress(std::string_view text, const char* mode) {
  const Folder folder;
  BGZF* const file = bgzf_open((folder / "file").c_str(), mode);
  if (bgzf_write(file, text.data(), text.size()) < 0 || bgzf_close(file) != 0)
    throw std::runtime_error("cannot compress");
  return ReadFile(folder / "file");
}

std::string ReplaceAll(std::string_view text, const std::string& from, const std::string& to) {
  return absl::StrReplaceAll(std::string(text), {{from, to}});
}

Cells ParseTable(std::string_view text) {
  Cells rows;
  for (const absl::string_view line : absl::StrSplit(std::string(text), '\n', absl::SkipEmpty()))
    rows.push_back(absl::StrSplit(line, '\t'));
  return rows;
}

std::string SourceFile(std::string_view name) { return std::filesystem::path(CISTREAM_SOURCE_DIR) / name; }

std::string SharedData(std::string_view name) {
  const std::string chosen = EnvironmentVariable("CISTREAM_TEST_DATA");
  return std::filesystem::path(chosen.empty() ? SourceFile("../shared/data") : chosen) / name;
}

bool HasSharedData() { return std::filesystem::exists(SharedData("SOURCES.md")); }

}  // namespace cistream::test
