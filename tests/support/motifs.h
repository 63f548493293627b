#pragma once

#include <string>
#include <vector>

#include "formats/motif_file.h"

namespace cistream::test {

inline StatusOr<std::vector<Motif>> ReadMotifFile(const std::string& path) {
  ASSIGN_OR_RETURN(LineReader lines, LineReader::Open(path));
  return ReadMotifs(lines);
}

}  // namespace cistream::test
