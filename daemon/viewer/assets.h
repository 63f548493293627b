#pragma once

#include <optional>
#include <string_view>

namespace cistream {

struct ViewerAsset {
  std::string_view content_type;
  std::string_view content;
};

// One of the page's files, which are built into the daemon.
std::optional<ViewerAsset> FindViewerAsset(std::string_view name);

}  // namespace cistream
