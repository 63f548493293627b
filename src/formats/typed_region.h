#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/status.h"

namespace cistream {

// 0-based and half-open. With no end, a whole contig.
struct NamedRegion {
  std::string contig;
  std::int64_t start = 0;
  std::optional<std::int64_t> end;
};

// Reads a region as browsers write it, 1-based and inclusive: "chr20:1,000,001-1,001,000", or just "chr20".
StatusOr<NamedRegion> ParseTypedRegion(std::string_view text);

}  // namespace cistream
