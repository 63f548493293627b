#pragma once

#include <span>
#include <string>

#include "cistream/v1/catalog.pb.h"
#include "tracks/hub_file.h"

namespace cistream {

struct HubTrack {
  std::string name;
  std::string description;  // any text
  std::string link;         // relative to hub.txt
  v1::TrackInfo info;       // bigBed if it has columns
  bool is_live = false;
};

struct HubDescription {
  std::string email;
  std::string two_bit_link;  // these two are for an assembly that is not one of UCSC's
  std::string default_position;
};

// A whole hub in one file (useOneFile), as UCSC, IGV and JBrowse read it.
std::string EncodeHub(const HubAssembly& assembly, const HubDescription& description, std::span<const HubTrack> tracks);

// Somewhere to open a browser: 20 kb in the middle of the longest known stretch of the longest contig, counted from 1.
StatusOr<std::string> DefaultPosition(const Genome& genome);

// ".bb" or ".bw".
std::string_view ExtensionOf(const v1::TrackInfo& info);

inline constexpr std::string_view kNoHubEmail = "nobody@example.invalid";

}  // namespace cistream
