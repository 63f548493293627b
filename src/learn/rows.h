#pragma once

#include <cstdint>
#include <span>

namespace cistream {

// The indices of some examples.
using Rows = std::span<const std::uint32_t>;

}  // namespace cistream
