#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/status.h"

namespace cistream {

struct Address {
  std::string host;  // IPv6 without its brackets
  std::uint16_t port = 0;

  // "HOST:PORT" or "[IPv6]:PORT".
  static StatusOr<Address> Parse(std::string_view text);

  // Goes by the text alone: a name other than localhost does not count, whatever it resolves to.
  [[nodiscard]] bool IsLoopback() const;

  [[nodiscard]] std::string ToString() const;
};

}  // namespace cistream
