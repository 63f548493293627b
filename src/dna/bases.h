#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "dna/span.h"

namespace cistream {

// One base. The low two bits are A = 0, C = 1, G = 2 or T = 3, so XOR with 3 gives the complement.
using Base = std::uint8_t;
using Bases = std::span<const Base>;

inline constexpr Base kLetterBits = 3;
inline constexpr Base kUnknown = 4;  // anything but A, C, G, T and U; the letter bits are then 0
inline constexpr Base kRepeat = 8;   // lower case; models never look at it

// Writes one base per letter to `out`.
void EncodeBases(std::string_view letters, Base* out);
std::vector<Base> EncodeBases(std::string_view letters);

// Unknown bases become N, and repeats lower case.
std::string DecodeBases(Bases bases);

// Expands two bits per base, first base in the high bits, through `letters`. Writes 4 * packed.size() bases.
void UnpackBases(std::span<const std::uint8_t> packed, std::span<const Base, 4> letters, Base* out);

// The maximal runs of bases that have `flag` (kUnknown or kRepeat).
std::vector<Span> FlaggedRuns(Bases bases, Base flag);

// For each span, how many of its bases have `flag`.
std::vector<std::int64_t> CountFlagged(Bases bases, Base flag, std::span<const Span> spans);

struct KnownBases {
  std::int64_t unknown = 0;
  std::int64_t longest_run = 0;  // of known ones
};

// Of a span, given the runs of unknown bases from the first that ends after its start.
KnownBases KnownBasesOf(Span span, std::span<const Span> unknown_runs);

constexpr Base Complement(Base base) { return (base & kUnknown) != 0 ? base : static_cast<Base>(base ^ kLetterBits); }
constexpr bool IsGc(Base base) { return ((base ^ (base >> 1)) & 1) != 0; }

// Copies `bases` to `out` without kRepeat. They may be the same.
void AssignWithoutCase(Bases bases, std::vector<Base>& out);

std::vector<Base> ReverseComplement(Bases bases);

// The share of G and C among the known bases; 0 if there is none.
double GcFraction(Bases bases);

}  // namespace cistream
