#pragma once

#include "cistream/v1/motif.pb.h"
#include "formats/motif_file.h"
#include "motifs/weight_matrix.h"

namespace cistream {

v1::Motif ToMessage(const Motif& motif);
StatusOr<Motif> FromMessage(const v1::Motif& message);

// With the defaults filled in, and checked.
StatusOr<SiteOptions> FromMessage(const v1::SiteSettings& settings);

}  // namespace cistream
