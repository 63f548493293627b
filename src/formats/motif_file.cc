#include "formats/motif_file.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/text.h"

namespace cistream {
namespace {

// By the set of bases, with A, C, G and T as the bits from the lowest.
constexpr std::string_view kIupac = "-ACMGRSVTWYHKDBN";

double Total(const MotifColumn& column) { return std::accumulate(column.begin(), column.end(), 0.0); }

}  // namespace

MotifColumn Frequencies(const MotifColumn& counts) {
  MotifColumn shares = counts;
  for (double& share : shares) share /= Total(counts);
  return shares;
}

Status CheckMotif(const Motif& motif) {
  if (!InRange(motif.counts.size(), 1U, kMaxMotifWidth)) {
    return BadInput("motif {} has {} positions; it must have 1 to {}", Quoted(motif.id), motif.counts.size(),
                    kMaxMotifWidth);
  }
  for (const MotifColumn& column : motif.counts) {
    if (Total(column) > 0 && std::ranges::all_of(column, [](double count) { return InRange(count, 0, 1e12); }))
      continue;
    return BadInput("position {} of motif {} must have counts that are 0 or more, and not all 0",
                    &column - motif.counts.data() + 1, Quoted(motif.id));
  }
  return Ok();
}

StatusOr<Motif> MotifOfWord(std::string_view word) {
  constexpr double kSites = 1200;
  Motif motif = {.id = std::string(word), .name = std::string(word), .is_word = true};
  for (const char letter : Uppercase(word)) {
    const std::size_t set = kIupac.find(letter == 'U' ? 'T' : letter, 1);
    if (set == std::string_view::npos) return BadInput("{} is not a word of IUPAC letters", Quoted(word));
    MotifColumn& column = motif.counts.emplace_back();
    for (std::size_t base = 0; base < 4; ++base)
      column[base] = (set >> base & 1) != 0 ? kSites / std::popcount(set) : 0;
  }
  RETURN_IF_ERROR(CheckMotif(motif));
  return motif;
}

std::string ConsensusOf(const Motif& motif) {
  std::string letters;
  for (const MotifColumn& column : motif.counts) {
    const MotifColumn shares = Frequencies(column);
    std::array<std::size_t, 4> order = {0, 1, 2, 3};
    std::ranges::stable_sort(order, std::greater(), [&](std::size_t base) { return shares[base]; });
    std::size_t set = shares[order[0]] + shares[order[1]] >= 0.75 ? 1U << order[0] | 1U << order[1] : 15;
    if (shares[order[0]] >= 0.5 && shares[order[0]] >= 2 * shares[order[1]]) set = 1U << order[0];
    letters += kIupac[set];
  }
  return letters;
}

std::string EncodeMeme(std::span<const Motif> motifs, std::span<const double> evalues) {
  std::string text =
      "MEME version 4\n\nALPHABET= ACGT\n\nstrands: + -\n\nBackground letter frequencies\nA 0.25 C 0.25 G 0.25 T "
      "0.25\n";
  for (std::size_t i = 0; i < motifs.size(); ++i) {
    text += fmt::format("\nMOTIF {} {}\nletter-probability matrix: alength= 4 w= {} nsites= {:.0f} E= {:.1e}\n",
                        motifs[i].id, motifs[i].name, motifs[i].width(), std::max(1.0, Total(motifs[i].counts[0])),
                        evalues[i]);
    for (const MotifColumn& column : motifs[i].counts)
      text += fmt::format(" {:.6f}\n", fmt::join(Frequencies(column), " "));
  }
  return text;
}

}  // namespace cistream
