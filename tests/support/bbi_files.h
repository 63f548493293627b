#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace cistream::test {

struct TrackValue {
  std::string contig;
  std::int64_t start = 0;
  std::int64_t end = 0;
  float value = 0;

  bool operator==(const TrackValue&) const = default;
};

// All of a file, through libBigWig. Rows of bigBed come as lines of BED.
std::vector<TrackValue> ReadBigWig(const std::string& path);
std::string ReadBigBed(const std::string& path);

// Walks a bigWig or bigBed file with a reader of its own. Expects the sections in order, every offset and count in
// range, and each zoom record and the total summary to be those of `values` (for bigBed, the depth of coverage).
void ExpectSoundBbi(const std::string& bytes, const std::vector<TrackValue>& values, bool exact_total = true);

}  // namespace cistream::test
