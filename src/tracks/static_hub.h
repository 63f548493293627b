#pragma once

#include <functional>
#include <span>
#include <string>

#include "base/task.h"
#include "tracks/hub_text.h"

namespace cistream {

struct StaticTrack {
  std::string name;  // as for a resource
  v1::TrackInfo info;
  SharedBytes content;
};

// Gets the next bytes of the file with this name.
using HubFileSink = std::function<Status(const std::string& name, std::string_view bytes)>;

// Makes the files of a hub that any web server can host: the tracks, the genome if `assembly` is not one of UCSC's, and
// last hub.txt. All links are relative.
Status WriteStaticHub(const std::string& assembly, const Genome& genome, std::span<const StaticTrack> tracks,
                      std::string_view email, const HubFileSink& sink, const Task& task);

}  // namespace cistream
