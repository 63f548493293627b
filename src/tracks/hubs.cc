#include "tracks/hubs.h"

#include <algorithm>

namespace cistream {
namespace {

// Raise it when the same model and genome would give other bytes: browsers and proxies cache by URL.
constexpr int kLiveLayout = 1;

Status NoSuchFile() { return Error(StatusCode::kNotFound, "the hub has no such file; it may have a newer version"); }

std::string DescribeLive(const v1::Resource& model) {
  const std::string accuracy = model.model().has_cv() ? fmt::format(", auROC {:.2f}", model.model().cv().auroc()) : "";
  return fmt::format("{}: live scores{} (file summary estimated)", model.name(), accuracy);
}

}  // namespace

std::string Hubs::LinkVersion(const v1::Resource& resource, const std::string& genome,
                              const std::string& genome_version) const {
  return VersionOf(
      fmt::format("{} {} {} {} {}", resource.version(), genome, genome_version, settings_.step, kLiveLayout));
}

StatusOr<Hubs::Listing> Hubs::List(const std::string& genome) {
  Listing listing;
  ASSIGN_OR_RETURN(listing.genome, catalog_.GetGenome(genome, Task()));
  ASSIGN_OR_RETURN(listing.description.default_position, DefaultPosition(*listing.genome.item));
  listing.description.email = settings_.email;
  listing.description.two_bit_link = fmt::format("{}/{}.2bit", listing.genome.version, genome);
  for (const v1::ResourceKind kind : {v1::RESOURCE_KIND_MODEL, v1::RESOURCE_KIND_TRACK}) {
    const bool is_live = kind == v1::RESOURCE_KIND_MODEL;
    ASSIGN_OR_RETURN(const std::vector<v1::Resource> resources, catalog_.directory().List(kind));
    for (const v1::Resource& resource : resources) {
      if (!resource.has_track() || (!is_live && std::ranges::count(resource.track().genomes(), genome) == 0)) continue;
      const std::string link =
          fmt::format("{}/{}{}{}", LinkVersion(resource, genome, listing.genome.version), resource.name(),
                      is_live ? ".live" : ".stored", ExtensionOf(resource.track()));
      listing.tracks.push_back(
          {resource.name(), is_live ? DescribeLive(resource) : resource.name(), link, resource.track(), is_live});
    }
  }
  return listing;
}

StatusOr<std::string> Hubs::HubText(const std::string& genome) {
  ASSIGN_OR_RETURN(const Listing listing, List(genome));
  return EncodeHub({genome, listing.genome.item->contigs()}, listing.description, listing.tracks);
}

StatusOr<std::shared_ptr<const HubFile>> Hubs::File(const std::string& genome, const std::string& version,
                                                    const std::string& file) {
  const auto name_before = [&](std::string_view ending) { return file.substr(0, file.size() - ending.size()); };
  if (file == genome + ".2bit") return Stored(v1::RESOURCE_KIND_GENOME, genome, genome, version);
  if (file.ends_with(".stored.bw") || file.ends_with(".stored.bb"))
    return Stored(v1::RESOURCE_KIND_TRACK, name_before(".stored.bw"), genome, version);
  if (!file.ends_with(".live.bw")) return NoSuchFile();
  ASSIGN_OR_RETURN(const std::shared_ptr<const LiveTrack> live, Live(genome, version, name_before(".live.bw")));
  return live->scores;
}

StatusOr<std::shared_ptr<const HubFile>> Hubs::Stored(v1::ResourceKind kind, const std::string& name,
                                                      const std::string& genome, const std::string& version) {
  const bool is_track = kind == v1::RESOURCE_KIND_TRACK;
  ASSIGN_OR_RETURN(const Versioned<Genome> reference, catalog_.GetGenome(genome, Task()));
  ASSIGN_OR_RETURN(const v1::Resource entry, catalog_.directory().Find(kind, name));
  const bool listed = is_track ? std::ranges::count(entry.track().genomes(), genome) > 0 &&
                                     version == LinkVersion(entry, genome, reference.version)
                               : version == entry.version();
  if (!listed) return NoSuchFile();
  const auto load = [&]() -> StatusOr<VersionCache<HubFile>::Loaded> {
    ASSIGN_OR_RETURN(const DataDirectory::Stored stored, catalog_.directory().Read(kind, name));
    if (stored.resource.version() != entry.version()) return NoSuchFile();
    ASSIGN_OR_RETURN(auto file, is_track ? HubAssembly(genome, reference.item->contigs()).ServeTrack(stored.content)
                                         : ServeBytes(stored.content));
    return VersionCache<HubFile>::Loaded{{std::move(file), version}, 1};
  };
  ASSIGN_OR_RETURN(const Versioned<HubFile> file, stored_.Get(fmt::format("{}/{}/{}", genome, KindName(kind), name),
                                                              version + catalog_.directory().StampOf(entry), load));
  return file.item;
}

StatusOr<std::shared_ptr<const LiveTrack>> Hubs::Live(const std::string& genome, const std::string& version,
                                                      const std::string& model) {
  ASSIGN_OR_RETURN(const Versioned<Genome> reference, catalog_.GetGenome(genome, Task()));
  ASSIGN_OR_RETURN(const v1::Resource entry, catalog_.directory().Find(v1::RESOURCE_KIND_MODEL, model));
  if (!entry.has_track() || version != LinkVersion(entry, genome, reference.version)) return NoSuchFile();
  // A genome whose file was damaged and repaired has the same version, but is loaded anew.
  const std::string stamp = fmt::format("{} {}", version, static_cast<const void*>(reference.item.get()));
  const auto load = [&]() -> StatusOr<VersionCache<LiveTrack>::Loaded> {
    ASSIGN_OR_RETURN(const Versioned<TrainedModel> trained, catalog_.GetModel(model));
    if (trained.version != entry.version()) return NoSuchFile();
    ASSIGN_OR_RETURN(
        const Tiling tiling,
        Tiling::For(*trained.item, std::nullopt, std::min<std::int64_t>(settings_.step, trained.item->info.window())));
    const std::string survey = fmt::format("{}-{}-{}-{}", trained.version, reference.version, tiling.step, kLiveLayout);
    ASSIGN_OR_RETURN(LiveTrack track,
                     LiveTrack::Create(std::make_shared<WindowTrack>(trained.item, reference.item, tiling),
                                       {genome, reference.item->contigs()}, version,
                                       catalog_.directory().root() / "surveys" / survey, blocks_));
    surveyor_.Start(track.survey);
    return VersionCache<LiveTrack>::Loaded{{std::make_shared<LiveTrack>(std::move(track)), version}, 1};
  };
  ASSIGN_OR_RETURN(const Versioned<LiveTrack> live, live_.Get(genome + "/" + model, stamp, load));
  return live.item;
}

}  // namespace cistream
