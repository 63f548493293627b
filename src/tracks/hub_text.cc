#include "tracks/hub_text.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/ascii.h"
#include "base/text.h"
#include "store/catalog.h"

namespace cistream {
namespace {

// Showing a live track starts a pass over the genome, so a hub of many models opens with only a few.
constexpr int kShownLiveTracks = 3;

// UCSC allows only letters, digits, '_' and '-' here. A hash keeps apart the names that would then be the same.
std::string HubId(std::string_view name) {
  std::string id(name);
  std::ranges::replace_if(id, [](char letter) { return !absl::ascii_isalnum(letter) && letter != '_'; }, '_');
  return id == name ? id : fmt::format("{}_{}", id, VersionOf(name).substr(0, 6));
}

std::string TrackStanza(const HubTrack& track, bool shown) {
  const std::string text =
      fmt::format("\ntrack {}_{}\nshortLabel {}\nlongLabel {}\nbigDataUrl {}\n", track.is_live ? "live" : "stored",
                  HubId(track.name), BrowserText(track.name, 17), BrowserText(track.description, 76), track.link);
  const v1::TrackInfo& info = track.info;
  if (info.columns() > 0) {
    return text + fmt::format("type bigBed {}{}\nvisibility dense\ncolor 194,65,12\n", info.bed_columns(),
                              info.columns() > info.bed_columns() ? " +" : "");
  }
  // igv.js cuts limits down to whole numbers, so they are rounded outwards.
  const double low = std::floor(std::min(info.min(), 0.0));
  const double high = std::ceil(std::max({info.max(), 0.0, low + 1}));
  return text + fmt::format(
                    "type bigWig\nvisibility {}\nviewLimits {:.0f}:{:.0f}\nautoScale off\nwindowingFunction maximum\n"
                    "maxHeightPixels 128:64:16\ncolor 15,118,110\naltColor 148,163,184\n",
                    shown ? "full" : "hide", low, high);
}

}  // namespace

std::string_view ExtensionOf(const v1::TrackInfo& info) { return info.columns() > 0 ? ".bb" : ".bw"; }

std::string EncodeHub(const HubAssembly& assembly, const HubDescription& description,
                      std::span<const HubTrack> tracks) {
  const std::string genome = HubId(assembly.name());
  std::string text = fmt::format("hub cistream_{}\nshortLabel {}\nlongLabel {}\nuseOneFile on\nemail {}\n\ngenome {}\n",
                                 genome, BrowserText("cistream " + assembly.name(), 17),
                                 BrowserText("Scores and predictions of cistream on " + assembly.name(), 76),
                                 BrowserText(description.email, 254), genome);
  if (!assembly.is_ucsc()) {
    text += fmt::format("twoBitPath {0}\norganism {1}\ndescription {1}\nscientificName {1}\ndefaultPos {2}\n",
                        description.two_bit_link, BrowserText(assembly.name(), 76), description.default_position);
  }
  int live = 0;
  for (const HubTrack& track : tracks) text += TrackStanza(track, !track.is_live || ++live <= kShownLiveTracks);
  return text;
}

StatusOr<std::string> DefaultPosition(const Genome& genome) {
  constexpr std::int64_t kHalfView = 10'000;
  const ContigList& contigs = genome.contigs();
  const auto longest = std::ranges::max_element(contigs, {}, &Contig::length);
  ASSIGN_OR_RETURN(std::vector<Span> unknown, genome.UnknownRuns(static_cast<std::int32_t>(longest - contigs.begin())));
  unknown.push_back({longest->length, longest->length});
  Span known;
  for (std::int64_t from = 0; const Span& run : unknown) {
    if (run.start - from > known.length()) known = {from, run.start};
    from = run.end;
  }
  const std::int64_t middle = known.start + known.length() / 2;
  return fmt::format("{}:{}-{}", longest->name, std::max<std::int64_t>(0, middle - kHalfView) + 1,
                     std::min(longest->length, middle + kHalfView));
}

}  // namespace cistream
