#include "services/site.h"

#include <algorithm>

namespace cistream {

bool WebSite::Publishes(std::string_view genome) const { return std::ranges::count(published, genome) > 0; }

StatusOr<v1::GetLinksResponse> WebSite::Links(const DataDirectory& directory) const {
  v1::GetLinksResponse links;
  links.set_viewer(fmt::format("{}/{}/", base_url, secret));
  links.set_ssh_tunnel(ssh_tunnel);
  ASSIGN_OR_RETURN(const std::vector<v1::Resource> genomes, directory.List(v1::RESOURCE_KIND_GENOME));
  for (const v1::Resource& genome : genomes) {
    const auto hub_under = [&](std::string_view root) {
      return fmt::format("{}/{}/{}/hub.txt", base_url, root, genome.name());
    };
    (*links.mutable_hubs())[genome.name()] = hub_under(secret);
    if (Publishes(genome.name())) (*links.mutable_public_hubs())[genome.name()] = hub_under(kPublic);
  }
  return links;
}

}  // namespace cistream
