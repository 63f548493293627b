#include "analysis/peaks.h"

#include <algorithm>
#include <filesystem>
#include <limits>
#include <numeric>
#include <tuple>

#include "absl/container/flat_hash_set.h"
#include "model/relatives.h"

namespace cistream {
namespace {

// Removes the records for which drop(index) holds, asking in order, and returns how many.
template <typename Drop>
std::uint32_t DropRecords(std::vector<InputRecord>& records, const Drop& drop) {
  std::size_t kept = 0;
  for (std::size_t i = 0; i < records.size(); ++i) {
    if (drop(i)) continue;
    if (kept != i) records[kept] = std::move(records[i]);
    ++kept;
  }
  const auto dropped = static_cast<std::uint32_t>(records.size() - kept);
  records.resize(kept);
  return dropped;
}

// A peak near the end of its contig is moved inwards.
Span Centred(Span span, std::optional<std::int64_t> summit, std::int64_t width, std::int64_t contig_length) {
  width = std::min(width, contig_length);
  const std::int64_t start = summit.value_or(std::midpoint(span.start, span.end)) - width / 2;
  const std::int64_t inside = std::clamp<std::int64_t>(start, 0, contig_length - width);
  return {inside, inside + width};
}

// Keeps the strongest of the regions at one locus, and the first of equal sequences.
std::uint32_t DropDuplicates(RecordSet& input) {
  std::vector<InputRecord>& records = input.records;
  const auto is_region = [](const InputRecord& record) { return record.locus.has_value(); };
  const auto regions = std::ranges::stable_partition(records, std::not_fn(is_region));
  std::ranges::sort(regions, [](const InputRecord& a, const InputRecord& b) {
    return std::tie(a.locus, b.strength, a.name) < std::tie(b.locus, a.strength, b.name);
  });
  const std::vector<Fingerprint> fingerprints = Fingerprints(TilesOf(input));
  absl::flat_hash_set<Fingerprint> seen;
  seen.reserve(records.size() - regions.size());
  std::optional<Locus> previous;
  return DropRecords(records, [&](std::size_t i) {
    if (!is_region(records[i])) return !seen.insert(fingerprints[i]).second;
    return std::exchange(previous, records[i].locus) == records[i].locus;
  });
}

StatusOr<std::uint32_t> DropAllButStrongest(RecordSet& input, std::size_t top) {
  std::vector<InputRecord>& records = input.records;
  if (top >= records.size()) return 0;
  const auto unranked = std::ranges::find_if(records, [](const InputRecord& record) { return !record.strength; });
  if (unranked != records.end()) {
    return input.Locate(*unranked, BadInput("--top ranks peaks by signalValue or score, and this record has neither"));
  }
  std::vector<std::size_t> order(records.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t i) { return records[i].strength; });
  if (records[order.front()].strength == records[order.back()].strength) {
    return At(input.file, BadInput("--top ranks peaks by signalValue or score, and all of these have the same"));
  }
  std::vector<bool> kept(records.size());
  for (std::size_t rank = 0; rank < top; ++rank) kept[order[rank]] = true;
  return DropRecords(records, [&](std::size_t i) { return !kept[i]; });
}

Status ReadRegions(RecordSet& input, const Genome* genome, const Task& task) {
  std::vector<Locus> loci;
  for (InputRecord& record : input.records) {
    if (!record.locus) continue;
    record.sequence = input.sequences.size() + loci.size();
    loci.push_back(*record.locus);
  }
  return loci.empty() ? Ok() : genome->ReadAll(loci, input.sequences, task);
}

// A record with no word in it is an error, for it suggests the wrong file. One that is only mostly unknown is dropped.
Status DropUnusable(RecordSet& input, const PeakRules& rules, v1::ClassHistory& history) {
  const std::vector<Tile> tiles = TilesOf(input);
  Status first_fault;
  std::int64_t first_line = std::numeric_limits<std::int64_t>::max();
  DropRecords(input.records, [&](std::size_t i) {
    const std::int64_t length = std::ssize(tiles[i].bases);
    const auto [unknown, longest_run] = KnownBasesOf({0, length}, FlaggedRuns(tiles[i].bases, kUnknown));
    if (longest_run < rules.shortest) {
      if (const InputRecord& record = input.records[i]; record.line < first_line) {
        const char* const fix =
            record.locus && length < rules.shortest ? "; --width N widens summits and other short regions" : "";
        first_fault =
            input.Locate(record, BadInput("it has no run of {} known bases to learn from{}", rules.shortest, fix));
        first_line = record.line;
      }
      history.set_invalid(history.invalid() + 1);
      return true;
    }
    if (IsMostlyUnknown(unknown, length)) history.set_mostly_unknown(history.mostly_unknown() + 1);
    return IsMostlyUnknown(unknown, length);
  });
  return SkipOrFail(first_fault, rules.skip_invalid);
}

}  // namespace

std::int64_t Median(std::vector<std::int64_t> values) {
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

std::optional<std::int64_t> DefaultPeakWidth(const RecordSet& peaks) {
  std::vector<std::pair<Locus, std::int64_t>> distinct;
  for (const InputRecord& peak : peaks.records) {
    if (peak.locus && peak.summit) distinct.emplace_back(*peak.locus, *peak.summit);
  }
  if (distinct.empty()) return std::nullopt;
  std::ranges::sort(distinct);
  distinct.erase(std::ranges::unique(distinct).begin(), distinct.end());
  std::vector<std::int64_t> widths(distinct.size());
  std::ranges::transform(distinct, widths.begin(), [](const auto& peak) { return peak.first.span.length(); });
  return std::clamp<std::int64_t>(Median(std::move(widths)), 200, 600);
}

std::vector<Tile> TilesOf(const RecordSet& input) {
  std::vector<Tile> tiles(input.records.size());
  std::ranges::transform(input.records, tiles.begin(), [&](const InputRecord& record) {
    return Tile{record.sequence ? input.sequences[*record.sequence] : Bases(), record.locus};
  });
  return tiles;
}

StatusOr<v1::ClassHistory> PrepareClass(RecordSet& input, const PeakRules& rules, const Genome* genome,
                                        std::vector<Locus>& places, const Task& task) {
  RETURN_IF_ERROR(input.CheckComplete());
  RETURN_IF_ERROR(input.RemoveInvalid(rules.skip_invalid));
  std::vector<InputRecord>& records = input.records;
  v1::ClassHistory history;
  history.set_source(std::filesystem::path(input.file).filename());
  history.set_given(static_cast<std::uint32_t>(records.size() + input.removed));
  history.set_invalid(static_cast<std::uint32_t>(input.removed));
  for (InputRecord& record : records) {
    if (record.variant != nullptr) return input.Locate(record, BadInput("a variant cannot be an example"));
    if (!record.locus) continue;
    places.push_back(*record.locus);
    if (!rules.width) continue;
    record.locus->span =
        Centred(record.locus->span, record.summit, *rules.width, genome->contigs()[record.locus->contig].length);
    places.push_back(*record.locus);
  }
  history.set_excluded(DropRecords(records, [&](std::size_t i) {
    const std::optional<Locus>& locus = records[i].locus;
    return rules.exclude != nullptr && locus && rules.exclude->Overlaps(*locus);
  }));
  history.set_duplicate(DropDuplicates(input));
  if (rules.top) {
    ASSIGN_OR_RETURN(const std::uint32_t dropped, DropAllButStrongest(input, *rules.top));
    history.set_below_top(dropped);
  }
  RETURN_IF_ERROR(ReadRegions(input, genome, task));
  RETURN_IF_ERROR(DropUnusable(input, rules, history));
  history.set_used(static_cast<std::uint32_t>(records.size()));
  if (records.empty()) return At(input.file, BadInput("no usable record is left of the {} given", history.given()));
  return history;
}

}  // namespace cistream
