#include "base/address.h"

#include <arpa/inet.h>
#include <netinet/in.h>

#include <charconv>

#include "base/text.h"

namespace cistream {

StatusOr<Address> Address::Parse(std::string_view text) {
  const std::size_t colon = std::min(text.rfind(':'), text.size());
  std::string_view host = text.substr(0, colon);
  const std::string_view port = text.substr(std::min(colon + 1, text.size()));
  const bool bracketed = host.starts_with('[') && host.ends_with(']');
  if (bracketed) host = host.substr(1, host.size() - 2);
  Address address = {.host = std::string(host)};
  const auto [end, error] = std::from_chars(port.data(), port.data() + port.size(), address.port);
  if (host.empty() || host.find_first_of(bracketed ? "/ " : ":/ ") != std::string_view::npos || error != std::errc() ||
      end != port.data() + port.size()) {
    return BadInput("{} is not an address; write HOST:PORT, as in 127.0.0.1:7470", Quoted(text));
  }
  return address;
}

bool Address::IsLoopback() const {
  in_addr v4{};
  in6_addr v6{};
  return host == "localhost" ||
         (inet_pton(AF_INET, host.c_str(), &v4) == 1 && ntohl(v4.s_addr) >> 24 == IN_LOOPBACKNET) ||
         (inet_pton(AF_INET6, host.c_str(), &v6) == 1 && IN6_IS_ADDR_LOOPBACK(&v6));
}

std::string Address::ToString() const {
  return host.find(':') == std::string::npos ? fmt::format("{}:{}", host, port) : fmt::format("[{}]:{}", host, port);
}

}  // namespace cistream
