#pragma once

#include <string>

#include "services/site.h"
#include "store/job_queue.h"
#include "tracks/hubs.h"

namespace cistream {

// What the viewer's page asks for. viewer.js has the types of the JSON.

// The genomes with their tracks, the models, and the latest jobs.
StatusOr<std::string> ViewerState(const WebSite& site, const std::string& grpc_address, Hubs& hubs,
                                  const DataDirectory& directory, const JobQueue& jobs);

// How far a live track's survey is, and once it has ended, the best predictions.
StatusOr<std::string> SurveyState(const LiveTrack& track);

// A line for each contig with its name in the genome and its name in the hub.
std::string ContigAliases(const std::string& genome, const ContigList& contigs);

}  // namespace cistream
