#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/line_reader.h"

namespace cistream {

inline constexpr std::size_t kMaxMotifWidth = 64;
inline constexpr std::size_t kMaxMotifs = 50'000;

// One position of a motif: a number for each of A, C, G and T.
using MotifColumn = std::array<double, 4>;

struct Motif {
  std::string id;
  std::string name;                 // the id, if the file gives no other
  std::vector<MotifColumn> counts;  // of sites, not necessarily whole
  bool is_word = false;             // its sites are exactly what its IUPAC letters match

  [[nodiscard]] int width() const { return static_cast<int>(counts.size()); }
};

// Fails unless the width is within the limit and each column has counts that are finite, not negative and not all 0.
Status CheckMotif(const Motif& motif);

// The motif of a word of IUPAC letters.
StatusOr<Motif> MotifOfWord(std::string_view word);

// Reads JASPAR, MEME, TRANSFAC, HOMER or HOCOMOCO matrices, or a table whose first column has words.
StatusOr<std::vector<Motif>> ReadMotifs(LineReader& lines);

// MEME's minimal format, with an E-value for each motif.
std::string EncodeMeme(std::span<const Motif> motifs, std::span<const double> evalues);

// The commonest base of each column, or the IUPAC letter of the two commonest where it does not dominate, or N.
std::string ConsensusOf(const Motif& motif);

// A column scaled to sum to 1.
MotifColumn Frequencies(const MotifColumn& counts);

}  // namespace cistream
