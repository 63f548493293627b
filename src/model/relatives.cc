#include "model/relatives.h"

#include <xxhash.h>

#include <algorithm>
#include <bit>
#include <boost/pending/disjoint_sets.hpp>
#include <mutex>

#include "base/parallel.h"

namespace cistream {
namespace {

using Groups = boost::disjoint_sets_with_storage<>;

constexpr std::int64_t kAnchorLength = 32;  // as many bases as 64 bits hold

// One strand of an example.
struct Strand {
  Bases bases;
  bool reversed = false;

  [[nodiscard]] Base At(std::int64_t i) const {
    return static_cast<Base>((reversed ? Complement(bases[bases.size() - 1 - i]) : bases[i]) & ~kRepeat);
  }
};

// Two records that overlap have the first or last bases of one within the other.
struct Anchor {
  std::uint64_t word;
  std::uint32_t example;
  std::uint32_t position : 31;
  std::uint32_t reversed : 1;
};

class OverlapFinder {
 public:
  explicit OverlapFinder(std::span<const Tile> examples) : examples_(examples) {
    for (std::uint32_t i = 0; i < examples.size(); ++i) {
      const std::int64_t last = std::ssize(examples[i].bases) - kAnchorLength;
      if (last < 0) continue;
      AddAnchor(i, 0, false);
      AddAnchor(i, 0, true);
      AddAnchor(i, last, true);
    }
    filter_shift_ = std::countl_zero(std::uint64_t{anchors_.size() * 64 + 64});
    filter_.resize(std::size_t{1} << (64 - filter_shift_));
    for (const Anchor& anchor : anchors_) filter_[Slot(anchor.word)] = true;
    std::ranges::stable_sort(anchors_, {}, &Anchor::word);
  }

  // The examples that have an end within `example`, and agree with it wherever they overlap.
  [[nodiscard]] std::vector<std::uint32_t> PartnersOf(std::uint32_t example) const {
    constexpr std::size_t kMostTries = 16;  // simple repeats start thousands of records
    std::vector<std::uint32_t> partners;
    const Bases bases = examples_[example].bases;
    std::uint64_t word = 0;
    for (std::int64_t end = 1; end <= std::ssize(bases); ++end) {
      word = word * 4 + (bases[end - 1] & kLetterBits);
      if (!filter_[Slot(word)] || end < kAnchorLength) continue;
      auto anchor = std::ranges::lower_bound(anchors_, word, {}, &Anchor::word);
      for (std::size_t tries = 0; anchor != anchors_.end() && anchor->word == word && tries < kMostTries;
           ++anchor, ++tries) {
        if (anchor->example == example || (!partners.empty() && partners.back() == anchor->example)) continue;
        const Strand other = {examples_[anchor->example].bases, anchor->reversed != 0};
        if (Agree({bases}, other, end - kAnchorLength - anchor->position)) partners.push_back(anchor->example);
      }
    }
    return partners;
  }

 private:
  void AddAnchor(std::uint32_t example, std::int64_t position, bool reversed) {
    const Strand strand = {examples_[example].bases, reversed};
    std::uint64_t word = 0;
    for (std::int64_t i = position; i < position + kAnchorLength; ++i) {
      if (strand.At(i) == kUnknown) return;
      word = word * 4 + strand.At(i);
    }
    anchors_.push_back({word, example, static_cast<std::uint32_t>(position), reversed ? 1U : 0U});
  }

  // With `other` starting at position `shift` of `own`.
  static bool Agree(Strand own, Strand other, std::int64_t shift) {
    const std::int64_t end = std::min(std::ssize(own.bases), shift + std::ssize(other.bases));
    for (std::int64_t i = std::max<std::int64_t>(0, shift); i < end; ++i) {
      if (own.At(i) != other.At(i - shift)) return false;
    }
    return true;
  }

  [[nodiscard]] std::size_t Slot(std::uint64_t word) const { return (word * 0x9E3779B97F4A7C15) >> filter_shift_; }

  std::span<const Tile> examples_;
  std::vector<Anchor> anchors_;
  std::vector<bool> filter_;  // false for nearly every word that is no anchor
  int filter_shift_ = 0;
};

void JoinEqual(std::span<const Tile> examples, Groups& groups) {
  std::vector<std::pair<Fingerprint, std::size_t>> sorted;
  for (const Fingerprint& fingerprint : Fingerprints(examples)) sorted.emplace_back(fingerprint, sorted.size());
  std::ranges::sort(sorted);
  for (std::size_t i = 1; i < sorted.size(); ++i) {
    if (sorted[i].first == sorted[i - 1].first) groups.union_set(sorted[i].second, sorted[i - 1].second);
  }
}

void JoinOverlappingLoci(std::span<const Tile> examples, Groups& groups) {
  std::vector<std::pair<Locus, std::size_t>> sorted;
  for (std::size_t i = 0; i < examples.size(); ++i) {
    if (const auto& locus = examples[i].locus) sorted.emplace_back(*locus, i);
  }
  std::ranges::sort(sorted);
  for (std::size_t i = 1; i < sorted.size(); ++i) {
    const Locus& before = sorted[i - 1].first;
    Locus& locus = sorted[i].first;
    if (locus.contig != before.contig || locus.span.start >= before.span.end) continue;
    groups.union_set(sorted[i].second, sorted[i - 1].second);
    locus.span.end = std::max(locus.span.end, before.span.end);
  }
}

Status JoinOverlappingSequences(std::span<const Tile> examples, Groups& groups, const Task& task) {
  const OverlapFinder finder(examples);
  std::mutex mutex;
  return ParallelTry(examples.size(), 256, [&](std::size_t i) {
    for (const std::size_t partner : finder.PartnersOf(static_cast<std::uint32_t>(i))) {
      const std::scoped_lock lock(mutex);
      groups.union_set(i, partner);
    }
    return task.Check();
  });
}

}  // namespace

std::vector<Fingerprint> Fingerprints(std::span<const Tile> tiles) {
  const auto hash = [](Bases bases) {
    const XXH128_hash_t bits = XXH3_128bits(bases.data(), bases.size());
    return Fingerprint(bits.high64, bits.low64);
  };
  std::vector<Fingerprint> fingerprints(tiles.size());
  ParallelFor(tiles.size(), 1024, [&](std::size_t begin, std::size_t end) {
    std::vector<Base> upper_case;
    for (std::size_t i = begin; i < end; ++i) {
      AssignWithoutCase(tiles[i].bases, upper_case);
      fingerprints[i] = std::min(hash(upper_case), hash(ReverseComplement(upper_case)));
    }
  });
  return fingerprints;
}

Status GroupRelatives(Dataset& data, const Task& task) {
  Groups groups(data.size());
  for (std::size_t i = 0; i < data.size(); ++i) groups.union_set(i, std::size_t{data.groups[i]});
  JoinEqual(data.examples, groups);
  JoinOverlappingLoci(data.examples, groups);
  if (std::ranges::any_of(data.examples, [](const Tile& example) { return !example.locus; })) {
    RETURN_IF_ERROR(JoinOverlappingSequences(data.examples, groups, task));
  }
  // A group takes the number of its first member, whichever order the threads joined it in.
  std::vector<std::uint32_t> first_member(data.size(), static_cast<std::uint32_t>(data.size()));
  for (std::uint32_t i = 0; i < data.size(); ++i) {
    std::uint32_t& first = first_member[groups.find_set(std::size_t{i})];
    data.groups[i] = first = std::min(first, i);
  }
  return Ok();
}

}  // namespace cistream
