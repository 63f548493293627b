#include "viewer/assets.h"

// The assembler reads the file, which saves compiling megabytes of numbers.
#define CISTREAM_EMBED(symbol, path)                                                    \
  asm(".pushsection .rodata\n" #symbol ": .incbin \"" path "\"\n.byte 0\n.popsection"); \
  extern "C" __attribute__((visibility("hidden"))) const char(symbol)[]

// NOLINTBEGIN(modernize-avoid-c-arrays): the assembler defines them.
CISTREAM_EMBED(cistream_index_html, CISTREAM_VIEWER_DIR "/index.html");
CISTREAM_EMBED(cistream_viewer_css, CISTREAM_VIEWER_DIR "/viewer.css");
CISTREAM_EMBED(cistream_viewer_js, CISTREAM_VIEWER_DIR "/viewer.js");
CISTREAM_EMBED(cistream_genome_view_js, CISTREAM_VIEWER_DIR "/genome_view.js");
CISTREAM_EMBED(cistream_icon_svg, CISTREAM_VIEWER_DIR "/icon.svg");
CISTREAM_EMBED(cistream_igv_js, CISTREAM_IGV_DIR "/dist/igv.esm.min.js");
CISTREAM_EMBED(cistream_igv_licence, CISTREAM_IGV_DIR "/LICENSE");
// NOLINTEND(modernize-avoid-c-arrays)

namespace cistream {

std::optional<ViewerAsset> FindViewerAsset(std::string_view name) {
  constexpr std::string_view kScript = "text/javascript; charset=utf-8";
  if (name == "index.html") return ViewerAsset{"text/html; charset=utf-8", cistream_index_html};
  if (name == "viewer.css") return ViewerAsset{"text/css; charset=utf-8", cistream_viewer_css};
  if (name == "viewer.js") return ViewerAsset{kScript, cistream_viewer_js};
  if (name == "genome_view.js") return ViewerAsset{kScript, cistream_genome_view_js};
  if (name == "icon.svg") return ViewerAsset{"image/svg+xml", cistream_icon_svg};
  if (name == "igv.js") return ViewerAsset{kScript, cistream_igv_js};
  if (name == "igv-licence.txt") return ViewerAsset{"text/plain; charset=utf-8", cistream_igv_licence};
  return std::nullopt;
}

}  // namespace cistream
