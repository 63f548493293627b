#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include "base/status.h"
#include "formats/line_reader.h"

namespace cistream {

// Some letters of a FASTA record. The views last for the visit only.
struct FastaPiece {
  std::string_view name;  // the header's first word
  std::int64_t line = 0;  // of the header
  std::string_view letters;
  bool is_last = true;  // of its record
};

// Whether the first line that holds anything starts a FASTA record. Leaves that line to be read.
bool StartsAsFasta(LineReader& lines);

// Visits each record in pieces of under a megabyte, so that a chromosome never has to be held as text.
Status ReadFasta(LineReader& lines, const std::function<Status(const FastaPiece&)>& visit);

}  // namespace cistream
