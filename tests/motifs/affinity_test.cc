#include "motifs/affinity.h"

#include <map>

#include "absl/strings/str_split.h"
#include "support/checks.h"
#include "support/files.h"

namespace cistream::test {

TEST(Affinity, MatchesTrap) {
  NEED_SHARED_DATA();
  const Cells rows = ParseTable(ReadFile(SharedData("motifs/trap_reference.tsv")));
  std::map<std::string, Motif> motifs;
  std::map<std::string, std::string> sequences;
  for (const auto& row : rows) {
    if (row[0] == "seq") sequences[row[1]] = row[2];
    if (row[0] != "counts") continue;
    const std::vector<std::string> counts = absl::StrSplit(row[4], ',');
    motifs[row[1]].counts.resize(counts.size());
    for (std::size_t i = 0; i < counts.size(); ++i)
      motifs[row[1]].counts[i][std::string_view("ACGT").find(row[3])] = std::stod(counts[i]);
  }
  const auto affinity = [&](const std::string& motif, const std::string& letters, double gc) {
    return Must(AffinityModel({&motifs.at(motif), 1}, gc).Affinities(EncodeBases(letters), Task())).at(0);
  };
  OnEachInstructionSet([&] {
    int compared = 0;
    for (const auto& row : rows) {
      if (row[0] != "affinity") continue;
      // tRap reads most N as A. Here a site with one is skipped, so the parts between them add up.
      double expected = row[2] == "with_N" ? 0 : std::stod(row[4]);
      if (row[2] == "with_N") {
        for (const absl::string_view part : absl::StrSplit(sequences.at(row[2]), 'N'))
          expected += affinity(row[1], std::string(part), std::stod(row[3]));
      }
      EXPECT_NEAR(affinity(row[1], sequences.at(row[2]), std::stod(row[3])), expected, 1e-4 * expected)
          << row[1] << row[2];
      ++compared;
    }
    EXPECT_GT(compared, 20);
  });
}

}  // namespace cistream::test
