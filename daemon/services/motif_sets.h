#pragma once

#include <set>
#include <string>
#include <vector>

#include "cistream/v1/motif.pb.h"
#include "formats/motif_file.h"
#include "services/backend.h"

namespace cistream {

// Gathers the motifs that a call's messages hold or name.
class MotifCollector {
 public:
  Status Add(const v1::MotifSet& set, const Backend& backend);

  // Those that were picked. No more can be added after this, and the result lasts as long as the collector does.
  StatusOr<std::span<const Motif>> Finish(bool may_be_empty = false);

 private:
  std::vector<Motif> motifs_;
  std::set<std::string> only_;
  bool finished_ = false;
};

}  // namespace cistream
