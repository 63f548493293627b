#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/random.h"
#include "base/text.h"
#include "cistream/v1/input.pb.h"
#include "dna/genome.h"

namespace cistream::test {

std::string RandomDna(Random& random, std::size_t length, int gc_percent = 50);

// With tandem repeats, inverted repeats, lower case, IUPAC codes and runs of N.
std::string AwkwardDna(Random& random, std::size_t length);

std::string OtherStrand(std::string_view letters);

struct NamedSequence {
  std::string name;
  std::string letters;
};

std::string AsFasta(const std::vector<NamedSequence>& sequences, std::size_t width = 60);
std::shared_ptr<const Genome> GenomeOf(const std::vector<NamedSequence>& contigs);

// A 2bit file whose contigs z100, z101 and so on all point at one sequence: a large genome at little cost.
std::string TwoBitOfCopies(Bases bases, std::uint32_t copies);

v1::Records SequenceRecords(const std::vector<std::string>& sequences);
v1::Record RegionRecord(const std::string& contig, std::int64_t start, std::int64_t end);

// A small genome whose GC content and masking vary, and peaks that each have kMotif near their summit.
struct World {
  static constexpr std::string_view kMotif = "TGACTCAGCA";

  struct Peak {
    std::size_t contig;
    std::int64_t start;
    std::int64_t end;
    std::int64_t summit;
  };

  static const World& Get();

  [[nodiscard]] std::string NarrowPeak() const;
  [[nodiscard]] std::string Letters(std::string_view contig, std::int64_t start, std::int64_t end) const;

  std::vector<NamedSequence> contigs;  // chr1, chr2, chr10 and a tiny chrM
  std::vector<Peak> peaks;
};

}  // namespace cistream::test
