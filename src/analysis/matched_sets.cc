#include "analysis/matched_sets.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "base/random.h"

namespace cistream {
namespace {

using RowsByLabel = std::array<std::vector<std::uint32_t>, 2>;

RowsByLabel ByLabel(const Dataset& data, Rows rows) {
  RowsByLabel classes;
  for (const std::uint32_t row : rows) classes[static_cast<std::size_t>(data.labels[row])].push_back(row);
  return classes;
}

void MatchLengths(Dataset& data, Rows rows) {
  RowsByLabel classes = ByLabel(data, rows);
  std::array<std::vector<std::size_t>, 2> lengths;
  for (std::size_t label = 0; label < 2; ++label) {
    std::ranges::stable_sort(classes[label], {}, [&](std::uint32_t row) { return data.examples[row].bases.size(); });
    for (const std::uint32_t row : classes[label]) lengths[label].push_back(data.examples[row].bases.size());
  }
  for (std::size_t label = 0; label < 2; ++label) {
    const std::vector<std::size_t>& other = lengths[1 - label];
    for (std::size_t rank = 0; rank < classes[label].size() && !other.empty(); ++rank) {
      Bases& bases = data.examples[classes[label][rank]].bases;
      const std::size_t length =
          std::min(bases.size(), other[(2 * rank + 1) * other.size() / (2 * classes[label].size())]);
      bases = bases.subspan((bases.size() - length) / 2, length);
    }
  }
}

// Cuts the records into strata of GC, and keeps the same ratio of the classes in each: the one that leaves the most
// power.
std::vector<std::uint32_t> MatchGc(const Dataset& data, Rows rows) {
  std::vector<std::pair<double, std::size_t>> by_gc;  // with the place in `rows`, which is random
  for (const std::uint32_t row : rows) by_gc.emplace_back(GcFraction(data.examples[row].bases), by_gc.size());
  std::ranges::sort(by_gc);
  const RowsByLabel classes = ByLabel(data, rows);
  std::vector<std::vector<std::size_t>> places(
      std::clamp<std::size_t>(std::min(classes[0].size(), classes[1].size()) / 20, 1, 50));
  for (std::size_t rank = 0; rank < by_gc.size(); ++rank)
    places[rank * places.size() / by_gc.size()].push_back(by_gc[rank].second);
  std::vector<RowsByLabel> strata;
  for (std::vector<std::size_t>& stratum : places) {
    std::ranges::sort(stratum);
    RowsByLabel& members = strata.emplace_back();
    for (const std::size_t place : stratum)
      members[static_cast<std::size_t>(data.labels[rows[place]])].push_back(rows[place]);
  }

  const auto kept_at = [&](double negatives_per_positive) {
    std::vector<std::uint32_t> kept;
    for (const RowsByLabel& stratum : strata) {
      const double positives = std::min(static_cast<double>(stratum[1].size()),
                                        static_cast<double>(stratum[0].size()) / negatives_per_positive);
      kept.insert(kept.end(), stratum[1].begin(), stratum[1].begin() + std::llround(positives));
      kept.insert(kept.end(), stratum[0].begin(),
                  stratum[0].begin() + std::llround(positives * negatives_per_positive));
    }
    return kept;
  };
  std::vector<std::uint32_t> best;
  double best_power = 0;
  for (int step = -8; step <= 8; ++step) {
    std::vector<std::uint32_t> kept =
        kept_at(std::pow(1.2, step) * static_cast<double>(classes[0].size()) / static_cast<double>(classes[1].size()));
    const RowsByLabel sizes = ByLabel(data, kept);
    const double power = static_cast<double>(sizes[0].size() * sizes[1].size()) / static_cast<double>(kept.size() + 1);
    if (power > best_power) best = std::move(kept);
    best_power = std::max(best_power, power);
  }
  return best;
}

}  // namespace

StatusOr<Dataset> MatchClasses(const Dataset& data, std::uint64_t seed, Task& task) {
  std::vector<std::array<bool, 2>> classes_in_group(data.size());
  for (std::size_t i = 0; i < data.size(); ++i)
    classes_in_group[data.groups[i]][static_cast<std::size_t>(data.labels[i])] = true;
  std::vector<std::uint32_t> rows;
  for (std::uint32_t i = 0; i < data.size(); ++i) {
    if (classes_in_group[data.groups[i]] != std::array{true, true}) rows.push_back(i);
  }
  const RowsByLabel distinct = ByLabel(data, rows);
  if (distinct[0].empty() || distinct[1].empty())
    return BadInput("every record of one set overlaps the other set, so nothing is left to compare");
  if (rows.size() < data.size()) {
    const auto positives = static_cast<std::size_t>(std::ranges::count(data.labels, Label::kPositive));
    task.Warn(fmt::format("dropped {} positives and {} negatives that both sets share", positives - distinct[1].size(),
                          data.size() - positives - distinct[0].size()));
  }

  // Trimming moves GC and dropping moves lengths, so lengths are matched again at the end.
  Dataset trimmed = data;
  Random(seed).Shuffle(rows);
  MatchLengths(trimmed, rows);
  rows = MatchGc(trimmed, rows);
  MatchLengths(trimmed, rows);
  const RowsByLabel matched = ByLabel(data, rows);
  if (matched[0].empty() || matched[1].empty())
    return BadInput("the two sets have no GC content in common; --unmatched compares them as they are");
  if (std::ranges::any_of(
          rows,
          [&](std::uint32_t row) { return trimmed.examples[row].bases.size() < data.examples[row].bases.size(); }) ||
      rows.size() < distinct[0].size() + distinct[1].size()) {
    task.Warn(fmt::format(
        "matched in length and GC: kept {} of {} positives and {} of {} negatives (--unmatched keeps all, whole)",
        matched[1].size(), distinct[1].size(), matched[0].size(), distinct[0].size()));
  }
  std::ranges::sort(rows);
  return trimmed.Subset(rows);
}

Contrast ContrastOf(const Dataset& data) {
  Contrast contrast;
  for (std::size_t i = 0; i < data.size(); ++i) contrast.Add(data.examples[i].bases, data.labels[i]);
  return contrast;
}

StatusOr<std::pair<Contrast, Contrast>> SplitForSearch(const Dataset& data, std::uint64_t seed) {
  constexpr int kParts = 4;
  const StatusOr<std::vector<int>> folds = AssignFolds(data.labels, data.groups, kParts, seed);
  if (!folds.ok()) return BadInput("a search needs at least two records of each class that do not overlap");
  std::pair<Contrast, Contrast> parts;
  for (std::size_t i = 0; i < data.size(); ++i)
    ((*folds)[i] == kParts - 1 ? parts.second : parts.first).Add(data.examples[i].bases, data.labels[i]);
  return parts;
}

}  // namespace cistream
