#pragma once

#include <optional>
#include <string>

#include "analysis/scan.h"
#include "services/backend.h"

namespace cistream {

struct ReceivedScan {
  Scan scan;
  Versioned<TrainedModel> model;
};

// Reads the requests of StreamTrack or Scan. check(first request, model) may refuse the call before more is read. If
// the scan is to be a job, its `order` gets room as the regions arrive.
template <typename Request, typename Stream, typename Check>
StatusOr<ReceivedScan> ReceiveScan(const Backend& backend, Call& call, Stream& stream, const Check& check,
                                   JobOrder* order = nullptr) {
  std::optional<ReceivedScan> received;
  RETURN_IF_ERROR(call.Receive<Request>(
      stream,
      [&](const Request& first) -> Status {
        ASSIGN_OR_RETURN(const auto model, backend.catalog.GetModel(first.settings().model()));
        RETURN_IF_ERROR(check(first, *model.item));
        ASSIGN_OR_RETURN(const auto genome, backend.OptionalGenome(first.settings().genome(), call));
        ASSIGN_OR_RETURN(Scan scan, Scan::Create(first.settings(), model.item, genome.item));
        received = {std::move(scan), model};
        return Ok();
      },
      [&](const Request& request) -> Status {
        if (request.has_regions()) RETURN_IF_ERROR(received->scan.AddRegions(request.regions()));
        RETURN_IF_ERROR(received->scan.AddExcluded(request.exclude()));
        constexpr std::int64_t kBuffers = 32 << 20;  // they do not grow with the genome
        const std::int64_t regions = received->scan.Memory();
        return order == nullptr ? Ok() : backend.jobs.MakeRoom(*order, regions, 3 * regions + kBuffers);
      }));
  return *std::move(received);
}

}  // namespace cistream
