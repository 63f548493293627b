#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/file.h"
#include "dna/genome.h"

namespace cistream {

// A file that a hub serves, whether or not it is stored anywhere. Thread-safe.
class HubFile {
 public:
  virtual ~HubFile() = default;

  [[nodiscard]] virtual std::uint64_t size() const = 0;

  // Some of the bytes from `start` up to `end`, which is not past the file's; or none, if they have to be waited for.
  [[nodiscard]] virtual StatusOr<std::string> Read(std::uint64_t start, std::uint64_t end) const = 0;
};

std::shared_ptr<const HubFile> ServeBytes(SharedBytes content);
std::shared_ptr<const HubFile> ServeText(std::string text);

// How a hub knows a genome: as one of UCSC's assemblies, with UCSC's contig names, or else as an assembly of its own.
class HubAssembly {
 public:
  // `genome` must outlive this.
  HubAssembly(std::string_view name, const ContigList& genome);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] bool is_ucsc() const { return is_ucsc_; }

  // What the hub calls the contig that the genome or a track calls `contig`.
  [[nodiscard]] std::string NameOf(const Contig& contig) const;

  // The genome's contigs under those names, in the same order.
  [[nodiscard]] ContigList Contigs() const;

  // A bigWig or bigBed file, with those names in place of its own.
  [[nodiscard]] StatusOr<std::shared_ptr<const HubFile>> ServeTrack(SharedBytes content) const;

 private:
  std::string name_;
  bool is_ucsc_;
  const ContigList& genome_;
};

}  // namespace cistream
