#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string_view>

#include "base/status.h"
#include "formats/line_reader.h"

namespace cistream {

// A row of BED, narrowPeak or broadPeak. The views last for the visit only.
struct BedRow {
  std::string_view contig;
  std::int64_t start = 0;
  std::int64_t end = 0;
  std::string_view name;               // empty if there is none, or "."
  std::optional<std::int64_t> summit;  // a position on the contig
  std::optional<double> strength;      // a peak's signalValue, or else the score column
  std::int64_t line = 0;
};

using BedVisitor = std::function<Status(const BedRow&)>;

// Fills in the name, summit and strength from the columns after the third.
void ReadOptionalColumns(std::span<const std::string_view> columns, BedRow& row);

// Visits each row of a BED-like table. Its lines may be split by tabs, semicolons, commas or spaces, and may follow a
// title or a header row. Coordinates are not checked against each other.
Status ReadBed(LineReader& lines, const BedVisitor& visit);

}  // namespace cistream
