#pragma once

#include <string>
#include <vector>

#include "cistream/v1/hub.pb.h"
#include "store/data_directory.h"

namespace cistream {

// Where a daemon's HTTP side is found:
//   /SECRET/                   the viewer
//   /SECRET/GENOME/hub.txt     a hub, with its files beside it
//   /public/GENOME/hub.txt     the same, for a published genome
// Browsers cannot send tokens, so the secret stands in for one.
struct WebSite {
  static constexpr std::string_view kPublic = "public";

  std::string base_url;  // with no final slash
  std::string secret;
  std::vector<std::string> published;
  std::string email;
  std::string ssh_tunnel;

  [[nodiscard]] bool Publishes(std::string_view genome) const;
  [[nodiscard]] StatusOr<v1::GetLinksResponse> Links(const DataDirectory& directory) const;
};

}  // namespace cistream
