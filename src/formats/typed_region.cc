#include "formats/typed_region.h"

#include "base/text.h"
#include "formats/fields.h"

namespace cistream {

StatusOr<NamedRegion> ParseTypedRegion(std::string_view text) {
  text = Trimmed(text);
  const std::size_t colon = text.rfind(':');
  const std::size_t dash = text.rfind('-');
  // Contig names may have colons of their own, as HLA-A*01:01 does.
  if (colon == std::string_view::npos || dash == std::string_view::npos || dash < colon) {
    return NamedRegion{.contig = std::string(text)};
  }
  const auto first = ParseWholeNumber(Trimmed(text.substr(colon + 1, dash - colon - 1)));
  const auto last = ParseWholeNumber(Trimmed(text.substr(dash + 1)));
  if (!first || !last || *first < 1 || *last < *first) {
    return BadInput("{} is not a region; write contig:first-last, counting from 1, as in chr20:1,000,001-1,001,000",
                    Quoted(text));
  }
  return NamedRegion{std::string(text.substr(0, colon)), *first - 1, last};
}

}  // namespace cistream
