#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "store/stored_catalog.h"
#include "tracks/hub_text.h"
#include "tracks/live_track.h"
#include "tracks/surveyor.h"

namespace cistream {

struct HubSettings {
  std::int64_t step = 50;  // of live tracks, or a model's window if that is less
  std::int64_t cache_bytes = 256 << 20;
  std::string email = std::string(kNoHubEmail);
};

// A hub for each genome of a catalog, with its stored tracks and a live track for each model. Thread-safe.
//
// Files lie beside hub.txt as VERSION/NAME.EXTENSION, where the version changes whenever the bytes would.
class Hubs {
 public:
  // `catalog` must outlive this.
  Hubs(StoredCatalog& catalog, HubSettings settings)
      : catalog_(catalog),
        settings_(std::move(settings)),
        blocks_(std::make_shared<BlockCache>(settings_.cache_bytes)) {}

  [[nodiscard]] const HubSettings& settings() const { return settings_; }

  // What a genome's hub lists. It loads no model.
  struct Listing {
    Versioned<Genome> genome;
    HubDescription description;
    std::vector<HubTrack> tracks;
  };
  StatusOr<Listing> List(const std::string& genome);

  StatusOr<std::string> HubText(const std::string& genome);

  // A file that a listing links to. NOT_FOUND if `version` is not the current one.
  StatusOr<std::shared_ptr<const HubFile>> File(const std::string& genome, const std::string& version,
                                                const std::string& file);

  // The same for a model's live track, whose survey starts now if it has not.
  StatusOr<std::shared_ptr<const LiveTrack>> Live(const std::string& genome, const std::string& version,
                                                  const std::string& model);

  [[nodiscard]] std::int64_t surveys_running() const { return surveyor_.count(); }
  [[nodiscard]] const BlockCache& blocks() const { return *blocks_; }

 private:
  [[nodiscard]] std::string LinkVersion(const v1::Resource& resource, const std::string& genome,
                                        const std::string& genome_version) const;
  StatusOr<std::shared_ptr<const HubFile>> Stored(v1::ResourceKind kind, const std::string& name,
                                                  const std::string& genome, const std::string& version);

  StoredCatalog& catalog_;
  HubSettings settings_;
  std::shared_ptr<BlockCache> blocks_;
  VersionCache<HubFile> stored_{64};  // both count files, not bytes
  VersionCache<LiveTrack> live_{32};
  Surveyor surveyor_;
};

}  // namespace cistream
