#include "analysis/negatives.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "absl/container/btree_set.h"
#include "base/random.h"

namespace cistream {
namespace {

// Fractions match if they fall in the same bin: of 2% for GC, and of 10% for repeats.
constexpr int kGcBins = 51;
constexpr int kRepeatBins = 11;

struct Makeup {
  int gc = 0;
  int repeat = 0;
};

Makeup BinsOf(std::int64_t gc, std::int64_t repeat, std::int64_t length) {
  const auto bin = [&](std::int64_t count, int bins) {
    return static_cast<int>((count * (bins - 1) + length / 2) / length);
  };
  return {bin(gc, kGcBins), bin(repeat, kRepeatBins)};
}

struct Round {
  int slack;  // bins by which a match may be off
  bool may_overlap;
  bool spread;  // take only a few from each chunk
};

constexpr std::array<Round, 6> kRounds = {
    {{0, false, true}, {0, false, false}, {1, false, false}, {0, true, false}, {1, true, false}, {2, true, false}}};

// A round ends when it has seen the whole genome, or this many bases in a row without a match.
constexpr std::int64_t kFruitlessBases = 64 << 20;

// Part of a contig, with running counts that give the makeup of any span at once.
class Chunk {
 public:
  Status Read(const Genome& genome, Locus locus, const LocusSet& avoid) {
    locus_ = locus;
    bases_.resize(locus.span.size());
    RETURN_IF_ERROR(genome.Read(locus, bases_.data()));
    for (const Locus& avoided : avoid.Overlapping(locus)) {
      const Span within = {std::max(avoided.span.start, locus.span.start) - locus.span.start,
                           std::min(avoided.span.end, locus.span.end) - locus.span.start};
      std::ranges::fill(Slice(std::span(bases_), within), kUnknown);
    }
    unknown_ = FlaggedRuns(bases_, kUnknown);
    static constexpr auto kCounts = [] {
      std::array<std::uint64_t, 16> counts{};
      for (std::uint64_t base = 0; base < counts.size(); ++base) {
        counts[base] = (IsGc(static_cast<Base>(base)) ? 1 : 0) + (base / kRepeat << 32);
      }
      return counts;
    }();
    counts_.resize(bases_.size() + 1);
    std::uint64_t running = 0;
    for (std::size_t i = 0; i < bases_.size(); ++i) counts_[i + 1] = running += kCounts[bases_[i]];
    return Ok();
  }

  // Nothing if the span leaves the chunk or has a base that is unknown or avoided.
  [[nodiscard]] std::optional<Makeup> MakeupOf(Span span) const {
    if (span.end > locus_.span.end) return std::nullopt;
    span = {span.start - locus_.span.start, span.end - locus_.span.start};
    const auto run = std::ranges::upper_bound(unknown_, span.start, {}, &Span::end);
    if (run != unknown_.end() && run->start < span.end) return std::nullopt;
    const std::uint64_t counts = counts_[span.end] - counts_[span.start];
    return BinsOf(static_cast<std::uint32_t>(counts), static_cast<std::uint32_t>(counts >> 32), span.length());
  }

 private:
  Locus locus_;
  std::vector<Base> bases_;
  std::vector<Span> unknown_;
  std::vector<std::uint64_t> counts_;  // G and C in the low half, repeats in the high half
};

// Tries random places in random chunks, and gives each place to a positive that it matches and that still wants one.
class Sampler {
 public:
  Sampler(std::span<const Bases> positives, const Genome& genome, const LocusSet& avoid,
          const NegativeSettings& settings)
      : genome_(genome), avoid_(avoid), match_repeats_(settings.match_repeats), random_(settings.seed) {
    for (std::size_t i = 0; i < positives.size(); ++i) AddWish(positives[i], NegativesFor(i, settings.ratio));
    const std::int64_t size = std::max<std::int64_t>(1 << 16, longest_);
    for (std::int32_t contig = 0; contig < genome.contigs().size(); ++contig) {
      const std::int64_t length = genome.contigs()[contig].length;
      for (std::int64_t start = 0; start < length; start += size)
        chunks_.push_back({contig, {start, std::min(length, start + size)}});
    }
    random_.Shuffle(chunks_);
  }

  StatusOr<std::vector<Locus>> Run(Task& task) && {
    std::optional<std::size_t> apart;  // how many were drawn before overlaps were allowed
    for (const Round& round : kRounds) {
      if (round.may_overlap && !apart && !open_.empty()) {
        apart = drawn_.size();
        claimed_.clear();
        for (const Locus& locus : drawn_) claimed_.insert(Claim(locus, round));
      }
      RETURN_IF_ERROR(RunRound(round, task));
    }
    if (apart && *apart < drawn_.size()) {
      task.Warn(fmt::format(
          "the genome had too few matches that lie apart, so {} of the {} negatives may overlap others in part",
          drawn_.size() - *apart, drawn_.size()));
    }
    if (drawn_.size() < wanted_) {
      task.Warn(
          fmt::format("found only {} of the {} negatives wanted: the genome has no more regions like the positives",
                      drawn_.size(), wanted_));
    }
    std::ranges::sort(drawn_);
    return std::move(drawn_);
  }

 private:
  struct Wish {
    std::int64_t length;
    int length_class;  // lengths of one class are within a quarter of each other
    Makeup makeup;
    std::int64_t left;
    std::size_t place;  // in open_
  };

  void AddWish(Bases positive, std::int64_t count) {
    if (count == 0) return;
    const std::int64_t length = std::ssize(positive);
    const auto repeat =
        std::ranges::count_if(positive, [&](Base base) { return match_repeats_ && (base & kRepeat) != 0; });
    const Makeup makeup = BinsOf(std::llround(GcFraction(positive) * static_cast<double>(length)), repeat, length);
    const Wish wish = {length, static_cast<int>(std::log(length) / std::log(1.25)), makeup, count, open_.size()};
    cells_.resize(std::max<std::size_t>(cells_.size(), CellOf(wish.length_class + 1, {})));
    cells_[CellOf(wish.length_class, makeup)].push_back(wishes_.size());
    open_.push_back(wishes_.size());
    wishes_.push_back(wish);
    wanted_ += static_cast<std::size_t>(count);
    longest_ = std::max(longest_, length);
  }

  static std::size_t CellOf(int length_class, Makeup makeup) {
    return (static_cast<std::size_t>(length_class) * kRepeatBins + makeup.repeat) * kGcBins + makeup.gc;
  }

  // The part of a negative that no other's may overlap: all of it, or its middle quarter.
  static Locus Claim(Locus locus, const Round& round) {
    const std::int64_t margin = round.may_overlap ? locus.span.length() * 3 / 8 : 0;
    return {locus.contig, {locus.span.start + margin, locus.span.end - margin}};
  }

  [[nodiscard]] bool IsClaimed(Locus claim) const {
    const auto after = claimed_.lower_bound({claim.contig, {claim.span.end, 0}});
    return after != claimed_.begin() && std::prev(after)->contig == claim.contig &&
           std::prev(after)->span.end > claim.span.start;
  }

  Status RunRound(const Round& round, Task& task) {
    constexpr std::int64_t kBasesPerTry = 32;
    const double per_base = static_cast<double>(wanted_) / static_cast<double>(genome_.contigs().total_length());
    std::int64_t fruitless = 0;
    for (std::size_t seen = 0; seen < chunks_.size() && !open_.empty() && fruitless < kFruitlessBases; ++seen) {
      RETURN_IF_ERROR(task.Check());
      task.Progress("drawing negatives", static_cast<double>(drawn_.size()) / static_cast<double>(wanted_));
      const auto [contig, starts] = chunks_[next_chunk_++ % chunks_.size()];
      const std::int64_t end = std::min(genome_.contigs()[contig].length, starts.end + longest_);
      RETURN_IF_ERROR(chunk_.Read(genome_, {contig, {starts.start, end}}, avoid_));
      const std::size_t before = drawn_.size();
      const auto quota =
          round.spread ? 3 + static_cast<std::size_t>(2 * per_base * static_cast<double>(starts.length())) : wanted_;
      for (auto tries = starts.length() / kBasesPerTry + 1;
           tries > 0 && !open_.empty() && drawn_.size() - before < quota; --tries) {
        TryPlace(contig, starts.start + random_.Below(starts.length()), round);
      }
      fruitless = drawn_.size() > before ? 0 : fruitless + starts.length();
    }
    return Ok();
  }

  [[nodiscard]] std::optional<Makeup> MakeupAt(std::int64_t start, const Wish& wish) const {
    std::optional<Makeup> makeup = chunk_.MakeupOf({start, start + wish.length});
    if (makeup && !match_repeats_) makeup->repeat = 0;
    return makeup;
  }

  // Measures the place at the length of some open wish, to see which wishes of about that length could take it.
  void TryPlace(std::int32_t contig, std::int64_t start, const Round& round) {
    const Wish& probe = wishes_[open_[random_.Below(open_.size())]];
    const std::optional<Makeup> found = MakeupAt(start, probe);
    if (!found) return;
    const auto around = [&](int bin, int bins) {
      return std::pair(std::max(0, bin - round.slack), std::min(bins - 1, bin + round.slack));
    };
    const auto [least_repeat, most_repeat] = around(found->repeat, kRepeatBins);
    const auto [least_gc, most_gc] = around(found->gc, kGcBins);
    for (int repeat = least_repeat; repeat <= most_repeat; ++repeat) {
      for (int gc = least_gc; gc <= most_gc; ++gc) {
        std::vector<std::size_t>& cell = cells_[CellOf(probe.length_class, {gc, repeat})];
        if (!cell.empty() && TryCell(cell, contig, start, round)) return;
      }
    }
  }

  bool TryCell(std::vector<std::size_t>& cell, std::int32_t contig, std::int64_t start, const Round& round) {
    std::swap(cell[random_.Below(cell.size())], cell.back());
    Wish& wish = wishes_[cell.back()];
    const std::optional<Makeup> found = MakeupAt(start, wish);
    const Locus locus = {contig, {start, start + wish.length}};
    if (!found || std::abs(found->gc - wish.makeup.gc) > round.slack ||
        std::abs(found->repeat - wish.makeup.repeat) > round.slack || IsClaimed(Claim(locus, round))) {
      return false;
    }
    claimed_.insert(Claim(locus, round));
    drawn_.push_back(locus);
    if (--wish.left == 0) {
      cell.pop_back();
      wishes_[open_.back()].place = wish.place;
      open_[wish.place] = open_.back();
      open_.pop_back();
    }
    return true;
  }

  const Genome& genome_;
  const LocusSet& avoid_;
  bool match_repeats_;
  Random random_;
  std::vector<Wish> wishes_;
  std::vector<std::size_t> open_;                // the wishes that are not yet met
  std::vector<std::vector<std::size_t>> cells_;  // the same, by length class and makeup
  std::size_t wanted_ = 0;
  std::int64_t longest_ = 0;
  std::vector<Locus> chunks_;  // where negatives may start
  std::size_t next_chunk_ = 0;
  Chunk chunk_;
  absl::btree_set<Locus> claimed_;
  std::vector<Locus> drawn_;
};

}  // namespace

std::int64_t NegativesFor(std::size_t index, double ratio) {
  return std::llround(static_cast<double>(index + 1) * ratio) - std::llround(static_cast<double>(index) * ratio);
}

StatusOr<std::vector<Locus>> DrawNegatives(std::span<const Bases> positives, const Genome& genome,
                                           const LocusSet& avoid, const NegativeSettings& settings, Task& task) {
  return Sampler(positives, genome, avoid, settings).Run(task);
}

}  // namespace cistream
