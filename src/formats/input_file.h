#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "base/file.h"
#include "base/status.h"

struct BGZF;

namespace cistream {

// The bytes of a plain, gzip or BGZF file, or of standard input ("-"). A path is never taken for a URL.
class InputFile {
 public:
  static StatusOr<InputFile> Open(const std::string& path);

  // What messages call the file.
  [[nodiscard]] const std::string& name() const { return name_; }
  void NameInErrors(std::string name) { name_ = std::move(name); }

  // Fewer than `size` bytes only at the end. A compressed file that was cut short gives an error, not an early end.
  StatusOr<std::size_t> Read(char* out, std::size_t size);

  // Up to `size` of the bytes that Read will give first.
  StatusOr<std::string> Peek(std::size_t size);

  // Visits all that is left.
  Status ForEachBlock(const std::function<Status(std::string_view)>& visit);

  // The whole content of a file that has not been read from yet.
  StatusOr<SharedBytes> MapAll();

  // Copies all that is left to a scratch file, for readers that need to seek.
  StatusOr<File> Spool();

  [[nodiscard]] bool is_compressed() const;

  // Prepares for Seek, which for BGZF takes the .gzi index beside the file. False if it cannot seek.
  bool EnableSeeking();

  // Goes to an offset in the uncompressed bytes. `keep_blocks` saves inflating a block again, at the cost of memory.
  Status Seek(std::int64_t offset, bool keep_blocks);

 private:
  struct Closer {
    void operator()(BGZF* file) const;
  };

  InputFile(BGZF* file, std::string path, std::string name)
      : file_(file), path_(std::move(path)), name_(std::move(name)) {}
  [[nodiscard]] Status Damaged() const;

  std::unique_ptr<BGZF, Closer> file_;
  std::string path_;
  std::string name_;
  std::string peeked_;
};

}  // namespace cistream
