#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

#include "dna/bases.h"

namespace cistream {

// A word as an index into a table of 4^length entries, at two bits per base. From the low end, each four bits hold a
// base and the complement of the base opposite it, working inwards; a middle base comes last. So:
//  - two words differ in as many bases as their codes differ in digits;
//  - the other strand's code swaps the digits within each four bits, and maps cache lines onto cache lines;
//  - the lesser of the two codes, the "canonical" one, lies in about half of the table's memory.
using WordCode = std::uint32_t;

constexpr std::size_t TableSize(int word_length) { return std::size_t{1} << (2 * word_length); }

// The code of every word that touches an unknown base. Tables have a spare entry for it, which reads as 0.
constexpr WordCode NoWord(int word_length) { return static_cast<WordCode>(TableSize(word_length)); }

constexpr std::size_t WordCount(std::size_t bases, int word_length) {
  return bases + 1 - std::min(bases + 1, static_cast<std::size_t>(word_length));
}

// Of an XOR of two codes, this is the mismatches of their words.
constexpr int NonZeroDigits(std::size_t code) { return std::popcount((code | (code >> 1)) & 0x555555U); }

// The code of the reverse complement.
constexpr WordCode Mirror(WordCode code, int word_length) {
  const WordCode paired = (WordCode{1} << (word_length / 2 * 4)) - 1;
  const WordCode swapped = ((code & paired & 0x333333) << 2) | ((code & paired & 0xCCCCCC) >> 2);
  return swapped | (~code & ~paired & (NoWord(word_length) - 1));
}

// `word` has only known bases.
WordCode CodeOfWord(Bases word);

// Kernels may read and write this many codes past the last.
inline constexpr std::size_t kCodePadding = 64;

// Writes the canonical code of each word of `bases`, in order.
void EncodeWords(Bases bases, int word_length, WordCode* codes);

// Calls visit(codes, index of the first) on consecutive pieces of the words of `bases`.
template <typename Visit>
void ForEachWordPiece(Bases bases, int word_length, const Visit& visit) {
  constexpr std::size_t kPiece = 2048;
  alignas(64) std::array<WordCode, kPiece + kCodePadding> codes;
  const std::size_t words = WordCount(bases.size(), word_length);
  for (std::size_t first = 0; first < words; first += kPiece) {
    const std::size_t count = std::min(kPiece, words - first);
    EncodeWords(bases.subspan(first, count + word_length - 1), word_length, codes.data());
    visit(std::span<WordCode>(codes.data(), count), first);
  }
}

// The sum of table[code] over `codes`, which are padded.
double SumTableEntries(const float* table, std::span<const WordCode> codes);

// Moves the codes with (code & mask) == value to the front of the padded `codes`, in order, and returns them.
std::span<WordCode> KeepMatchingCodes(std::span<WordCode> codes, WordCode mask, WordCode value);

}  // namespace cistream
