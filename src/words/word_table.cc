#include "words/word_table.h"

#include <algorithm>
#include <array>
#include <bit>

#include "base/parallel.h"
#include "words/smoothing.h"

namespace cistream {
namespace {

// The entries whose codes share all but the lowest two digits: one cache line of floats.
constexpr std::size_t kLine = 16;

// Calls visit(line, mirror image of the line) for each line that holds canonical codes.
template <typename Visit>
void ForEachCanonicalLine(int word_length, const Visit& visit) {
  ParallelFor(TableSize(word_length) / kLine, 1 << 14, [&](std::size_t begin, std::size_t end) {
    for (std::size_t line = begin * kLine; line < end * kLine; line += kLine) {
      const std::size_t mirror = Mirror(static_cast<WordCode>(line), word_length);
      if (line <= mirror) visit(line, mirror);
    }
  });
}

// The entries that one of several threads adds to: those whose code has `value` under `mask`.
struct Share {
  WordCode mask = 0;
  WordCode value = 0;
};

template <typename Sum>
void AddWords(const WordKernel& kernel, WeightedSequence term, Share share, Sum* sums) {
  const auto weight = static_cast<Sum>(term.weight);
  const std::size_t words = WordCount(term.bases.size(), kernel.word_length());
  ForEachWordPiece(term.bases, kernel.word_length(), [&](std::span<WordCode> codes, std::size_t first) {
    if (kernel.weighs_positions()) {
      for (std::size_t i = 0; i < codes.size(); ++i) {
        if ((codes[i] & share.mask) == share.value) sums[codes[i]] += weight * CentreWeight(first + i, words);
      }
      return;
    }
    if (share.mask != 0) codes = KeepMatchingCodes(codes, share.mask, share.value);
#pragma GCC unroll 4
    for (const WordCode code : codes) sums[code] += weight;
  });
}

// Threads split the table and not the terms, so each entry gets its addends in the same order however many there are.
template <typename Sum>
void AddAllWords(const WordKernel& kernel, std::span<const WeightedSequence> terms, Sum* sums) {
  constexpr int kShareShift = 10;      // shares are runs of 4^5 entries, which keeps threads off each other's pages
  constexpr unsigned kMostShares = 8;  // each share encodes all the words, so more would gain little
  const bool worth_sharing = kernel.word_length() >= 9 && terms.size() >= 256;
  const unsigned shares = worth_sharing ? std::bit_floor(std::min<unsigned>(Concurrency(), kMostShares)) : 1;
  ParallelFor(shares, 1, [&](std::size_t index, std::size_t /*end*/) {
    const Share share = {(shares - 1) << kShareShift, static_cast<WordCode>(index) << kShareShift};
    for (std::size_t i = 0; i < terms.size(); ++i) {
      if (i + 2 < terms.size()) Prefetch(terms[i + 2].bases);
      AddWords(kernel, terms[i], share, sums);
    }
  });
}

// Turns sums by canonical code into sums over both strands, which counts a palindrome twice. `sums` may be `table`.
template <typename Sum>
void SpreadOverStrands(int word_length, const Sum* sums, float* table) {
  ForEachCanonicalLine(word_length, [&](std::size_t line, std::size_t mirror) {
    std::array<float, kLine> given;
    std::array<float, kLine> swapped;
    std::copy_n(sums + line, kLine, given.begin());
#pragma GCC unroll 16
    for (std::size_t i = 0; i < kLine; ++i) swapped[i] = given[i % 4 * 4 + i / 4];
    if (line == mirror) {
      for (std::size_t i = 0; i < kLine; ++i) swapped[i] += given[i];
    }
    std::ranges::copy(given, table + line);
    std::ranges::copy(swapped, table + mirror);
  });
}

template <typename Sum>
void AssignThrough(const WordKernel& kernel, std::span<const WeightedSequence> terms, Sum* zeroed_sums, float* table) {
  AddAllWords(kernel, terms, zeroed_sums);
  if (kernel.is_spectrum()) {
    std::copy_n(zeroed_sums, TableSize(kernel.word_length()), table);
  } else {
    SpreadOverStrands(kernel.word_length(), zeroed_sums, table);
    SmoothTable(kernel, table);
  }
  table[NoWord(kernel.word_length())] = 0;
}

}  // namespace

WordTable::WordTable(const WordKernel& kernel) : kernel_(kernel), weights_(TableSize(kernel.word_length()) + 1) {}

void WordTable::Assign(std::span<const WeightedSequence> terms, Summing summing) {
  if (summing == Summing::kExact || kernel_.is_spectrum()) {
    LargeArray<double> sums(weights_.size());
    AssignThrough(kernel_, terms, sums.data(), weights_.data());
  } else {
    ForEachCanonicalLine(kernel_.word_length(),
                         [&](std::size_t line, std::size_t /*mirror*/) { std::fill_n(&weights_[line], kLine, 0.0F); });
    AssignThrough(kernel_, terms, weights_.data(), weights_.data());
  }
}

double WordTable::Sum(Bases bases) const {
  const std::size_t words = WordCount(bases.size(), kernel_.word_length());
  double sum = 0;
  ForEachWordPiece(bases, kernel_.word_length(), [&](std::span<WordCode> codes, std::size_t first) {
    if (kernel_.weighs_positions()) {
      for (std::size_t i = 0; i < codes.size(); ++i) sum += weights_[codes[i]] * CentreWeight(first + i, words);
    } else {
      sum += SumTableEntries(weights_.data(), codes);
    }
  });
  return sum;
}

}  // namespace cistream
