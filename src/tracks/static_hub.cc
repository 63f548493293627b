#include "tracks/static_hub.h"

#include "formats/two_bit.h"

namespace cistream {
namespace {

Status CopyHubFile(const HubFile& file, const std::string& name, const HubFileSink& sink) {
  for (std::uint64_t offset = 0; offset < file.size();) {
    ASSIGN_OR_RETURN(const std::string bytes, file.Read(offset, file.size()));
    RETURN_IF_ERROR(sink(name, bytes));
    offset += bytes.size();
  }
  return Ok();
}

}  // namespace

Status WriteStaticHub(const std::string& assembly, const Genome& genome, std::span<const StaticTrack> tracks,
                      std::string_view email, const HubFileSink& sink, const Task& task) {
  const HubAssembly naming(assembly, genome.contigs());
  std::vector<HubTrack> listed;
  for (const StaticTrack& track : tracks) {
    listed.push_back({track.name, track.name, track.name + std::string(ExtensionOf(track.info)), track.info});
    ASSIGN_OR_RETURN(const auto file, naming.ServeTrack(track.content));
    RETURN_IF_ERROR(CopyHubFile(*file, listed.back().link, sink));
  }
  HubDescription description = {std::string(email), assembly + ".2bit"};
  if (!naming.is_ucsc()) {
    ASSIGN_OR_RETURN(description.default_position, DefaultPosition(genome));
    ASSIGN_OR_RETURN(File two_bit, File::Scratch());
    RETURN_IF_ERROR(WriteTwoBit(genome, two_bit, task));
    ASSIGN_OR_RETURN(const SharedBytes packed, two_bit.Map());
    RETURN_IF_ERROR(CopyHubFile(*ServeBytes(packed), description.two_bit_link, sink));
  }
  return sink("hub.txt", EncodeHub(naming, description, listed));
}

}  // namespace cistream
