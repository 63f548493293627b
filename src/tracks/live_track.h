#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "tracks/live_big_wig.h"

namespace cistream {

// One version of a model on one version of a genome, as browsers see it.
struct LiveTrack {
  std::shared_ptr<const WindowTrack> windows;
  std::shared_ptr<Survey> survey;  // not started
  std::shared_ptr<const HubFile> scores;
  SharedBytes peaks_file;  // bigBed of the training peaks that lie on this genome
  std::optional<Locus> first_peak;

  // `key` differs whenever the scores' bytes would.
  static StatusOr<LiveTrack> Create(std::shared_ptr<const WindowTrack> windows, const HubAssembly& assembly,
                                    std::string key, std::filesystem::path survey_path,
                                    std::shared_ptr<BlockCache> cache);
};

}  // namespace cistream
