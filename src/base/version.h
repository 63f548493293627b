#pragma once

#include <string_view>

namespace cistream {

inline constexpr std::string_view kVersion = CISTREAM_VERSION;

}  // namespace cistream
