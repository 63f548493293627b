#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "base/status.h"

namespace cistream {

// The error that errno describes, as "name: cause".
Status SystemError(std::string_view name);

// Where the bytes of a file go. Writes may come in any order.
class ByteSink {
 public:
  virtual ~ByteSink() = default;
  virtual Status WriteAt(std::uint64_t offset, std::string_view bytes) = 0;
};

// Read-only bytes, valid while any copy of `owner` lives.
struct SharedBytes {
  std::string_view bytes;
  std::shared_ptr<const void> owner;
};

// A file in memory.
class MemorySink : public ByteSink {
 public:
  Status WriteAt(std::uint64_t offset, std::string_view bytes) override;

  // Call it last.
  [[nodiscard]] SharedBytes Share() const { return {*content_, content_}; }

 private:
  std::shared_ptr<std::string> content_ = std::make_shared<std::string>();
};

// An open file. Errors carry its name.
class File : public ByteSink {
 public:
  // `flags` and `mode` are those of open(2).
  static StatusOr<File> Open(const std::filesystem::path& path, int flags, unsigned mode = 0666);

  // A file in `folder` that has no name, so that nothing is left of it however the process ends.
  static StatusOr<File> Unnamed(const std::filesystem::path& folder, unsigned mode = 0600);

  // An unnamed file in TMPDIR.
  static StatusOr<File> Scratch();

  // An unnamed file that needs no disk.
  static StatusOr<File> InMemory();

  File(File&& other) noexcept;
  File& operator=(File&& other) noexcept;
  ~File() override;

  [[nodiscard]] int descriptor() const { return descriptor_; }

  // A path at which this process can open the file again, even if it has no name.
  [[nodiscard]] std::string OwnPath() const;

  void NameInErrors(std::string name) { name_ = std::move(name); }

  Status Write(std::string_view bytes);
  Status WriteAt(std::uint64_t offset, std::string_view bytes) override;

  // The next bytes, up to `size`; none at the end of the file.
  StatusOr<std::string> ReadSome(std::size_t size);

  // Up to `size` bytes; fewer only at the end of the file.
  [[nodiscard]] StatusOr<std::string> ReadAt(std::uint64_t offset, std::size_t size) const;

  Status CopyTo(File& destination) const;
  [[nodiscard]] StatusOr<SharedBytes> Map() const;
  Status Sync() const;

 private:
  File(int descriptor, std::string name) : descriptor_(descriptor), name_(std::move(name)) {}

  int descriptor_;
  std::string name_;
};

StatusOr<SharedBytes> MapFile(const std::filesystem::path& path);

// The content of a file, cut off after `limit` bytes.
StatusOr<std::string> ReadSmallFile(const std::filesystem::path& path, std::size_t limit);

// Empty if it is not set.
std::string EnvironmentVariable(const char* name);

// Starts the names that files have for a moment on their way to having none, or their final one.
inline constexpr std::string_view kTemporaryPrefix = ".cistream-";
std::filesystem::path TemporaryPathIn(const std::filesystem::path& folder);

// Makes the entries of `folder` survive a power cut.
Status SyncFolder(const std::filesystem::path& folder);

}  // namespace cistream
