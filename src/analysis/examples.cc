#include "analysis/examples.h"

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "analysis/negatives.h"
#include "analysis/peaks.h"
#include "dna/shuffle.h"

namespace cistream {
namespace {

bool AllAreRegions(const RecordSet& input) {
  return std::ranges::all_of(input.records, [](const InputRecord& record) { return record.locus.has_value(); });
}

void WarnOfDropped(const v1::ClassHistory& history, std::string_view kind, Task& task) {
  std::string causes;
  for (const auto& [count, cause] : {std::pair(history.invalid(), "invalid"),
                                     {history.excluded(), "excluded"},
                                     {history.duplicate(), "duplicate"},
                                     {history.below_top(), "below the top"},
                                     {history.mostly_unknown(), "mostly unknown"}}) {
    if (count > 0) causes += fmt::format("{}{} {}", causes.empty() ? "" : ", ", count, cause);
  }
  if (!causes.empty())
    task.Warn(fmt::format("kept {} of {} {}; dropped {}", history.used(), history.given(), kind, causes));
}

}  // namespace

StatusOr<Examples> Examples::Create(v1::ExampleSettings settings, std::shared_ptr<const Genome> genome) {
  const v1::PeakSettings& peaks = settings.peaks();
  if (settings.has_ratio() && !InRange(settings.ratio(), 0.001, 1000)) {
    return BadInput("the ratio is {}; it must be from 0.001 to 1000", settings.ratio());
  }
  if (peaks.has_width() && (peaks.keep_intervals() || !InRange(peaks.width(), 1, 1'000'000))) {
    return BadInput("the width must be from 1 to 1000000, or \"given\"");
  }
  if (peaks.has_top() && peaks.top() < 1) return BadInput("--top must be 1 or more");
  if (!settings.has_seed()) settings.set_seed(1);
  Examples examples;
  examples.history_.set_seed(settings.seed());
  examples.history_.set_genome(std::filesystem::path(settings.genome()).filename());
  *examples.history_.mutable_peaks() = peaks;
  examples.settings_ = std::move(settings);
  examples.genome_ = std::move(genome);
  return examples;
}

Status Examples::Add(const v1::Records& batch, RecordSet& to) {
  if (negatives_ && settings_.has_ratio()) return BadInput("--ratio is for drawn negatives; leave out one of the two");
  RETURN_IF_ERROR(to.Add(batch, genome_.get()));
  RETURN_IF_ERROR(to.RemoveInvalid(settings_.peaks().skip_invalid()));
  const ExampleCounts counts = ExpectedCounts();
  if (counts.examples > kMaxExamples || counts.bases > kMaxExampleBases) {
    return At(to.file, BadInput("with the negatives, this is past the limit of {} examples and {} bases", kMaxExamples,
                                kMaxExampleBases));
  }
  return Ok();
}

Status Examples::AddExcluded(const v1::Records& batch) {
  return excluded_.Add(batch, genome_.get(), settings_.peaks().skip_invalid());
}

ExampleCounts Examples::ExpectedCounts() const {
  const auto counts_of = [&](const RecordSet& input) {
    const std::int64_t count = std::ssize(input.records);
    // Centring widens narrow peaks.
    const bool may_centre = count > 0 && input.records[0].locus && !settings_.peaks().keep_intervals();
    const std::int64_t width = settings_.peaks().has_width() ? settings_.peaks().width() : 200;
    return ExampleCounts{count, std::max(input.total_length(), may_centre ? count * width : 0)};
  };
  const ExampleCounts positives = counts_of(positives_);
  const auto kept = static_cast<double>(settings_.peaks().has_top() ? settings_.peaks().top() : kMaxExamples);
  const double drawn = ratio() * std::min(1.0, kept / static_cast<double>(positives.examples + 1));
  const auto scaled = [&](std::int64_t count) { return std::llround(drawn * static_cast<double>(count)); };
  const ExampleCounts negatives =
      negatives_ ? counts_of(*negatives_) : ExampleCounts{scaled(positives.examples), scaled(positives.bases)};
  return {positives.examples + negatives.examples, positives.bases + negatives.bases};
}

Status Examples::PrepareGiven(int shortest, Task& task) {
  task.Progress("preparing", 0);
  const v1::PeakSettings& peaks = settings_.peaks();
  const bool all_regions = AllAreRegions(positives_) && (!negatives_ || AllAreRegions(*negatives_));
  if (peaks.has_width() && !all_regions) return BadInput("--width centres regions, and cannot apply to sequences");
  if (!excluded_.loci.empty() && !all_regions)
    task.Warn("sequences have no coordinates, so --exclude could not drop any");
  excluded_.WarnOfSkipped(task);
  history_.set_exclude(std::filesystem::path(excluded_.file).filename());

  const LocusSet exclude(excluded_.loci);
  PeakRules rules = {.exclude = &exclude, .shortest = shortest, .skip_invalid = peaks.skip_invalid()};
  if (!peaks.keep_intervals()) rules.width = peaks.has_width() ? peaks.width() : DefaultPeakWidth(positives_);
  if (rules.width) history_.mutable_peaks()->set_width(static_cast<std::int32_t>(*rules.width));
  if (peaks.has_top()) rules.top = peaks.top();
  ASSIGN_OR_RETURN(*history_.mutable_positives(), PrepareClass(positives_, rules, genome_.get(), taken_, task));
  WarnOfDropped(history_.positives(), "positives", task);
  if (!negatives_) return Ok();
  rules.top.reset();
  ASSIGN_OR_RETURN(*history_.mutable_negatives(), PrepareClass(*negatives_, rules, genome_.get(), taken_, task));
  WarnOfDropped(history_.negatives(), "negatives", task);
  return Ok();
}

StatusOr<std::vector<Locus>> Examples::DrawNegatives(int shortest, Task& task) {
  if (genome_ == nullptr) return BadInput("drawing negatives needs a genome; give --genome");
  RETURN_IF_ERROR(PrepareGiven(shortest, task));
  const bool located = AllAreRegions(positives_);
  if (!located) {
    task.Warn("the positives have no coordinates, so negatives match only their length and GC, and may overlap them");
  }
  std::vector<Bases> positives;
  for (const Tile& tile : TilesOf(positives_)) positives.push_back(tile.bases);
  taken_.insert(taken_.end(), excluded_.loci.begin(), excluded_.loci.end());
  return cistream::DrawNegatives(positives, *genome_, LocusSet(taken_), {ratio(), located, settings_.seed()}, task);
}

Status Examples::AddDrawnNegatives(int shortest, Task& task) {
  ASSIGN_OR_RETURN(const std::vector<Locus> loci, DrawNegatives(shortest, task));
  RecordSet& negatives = negatives_.emplace();
  for (const Locus& locus : loci) {
    negatives.records.push_back({.name = NameOfSpan(genome_->contigs()[locus.contig].name, locus.span),
                                 .locus = locus,
                                 .sequence = negatives.records.size()});
  }
  history_.mutable_negatives()->set_source("genome");
  return genome_->ReadAll(loci, negatives.sequences, task);
}

// Returns the positive that each came from.
std::vector<std::uint32_t> Examples::AddShuffledNegatives(Task& task) {
  task.Warn(
      "with no negatives and no genome, the negatives are dinucleotide shuffles of the positives; those are easier "
      "to tell apart than real DNA, so give --genome or --negatives if you can");
  RecordSet& negatives = negatives_.emplace();
  Random random(settings_.seed());
  const std::vector<Tile> positives = TilesOf(positives_);
  std::vector<std::uint32_t> origins;
  for (std::uint32_t i = 0; i < positives.size() && !task.Cancelled(); ++i) {
    for (std::int64_t copy = 1; copy <= NegativesFor(i, ratio()); ++copy) {
      negatives.records.push_back({.name = fmt::format("{}_shuffle{}", NameOf(i), copy), .sequence = origins.size()});
      negatives.sequences.Add(ShuffleDinucleotides(positives[i].bases, random));
      origins.push_back(i);
    }
  }
  history_.mutable_negatives()->set_source("shuffles");
  return origins;
}

StatusOr<Dataset> Examples::Prepare(int shortest, Task& task) {
  const bool given = negatives_.has_value();
  RETURN_IF_ERROR(given || genome_ == nullptr ? PrepareGiven(shortest, task) : AddDrawnNegatives(shortest, task));
  const std::vector<std::uint32_t> origins = negatives_ ? std::vector<std::uint32_t>() : AddShuffledNegatives(task);
  const std::vector<Tile> negatives = TilesOf(negatives_.value());
  if (!given) {
    history_.set_ratio(ratio());
    history_.mutable_negatives()->set_given(static_cast<std::uint32_t>(negatives.size()));
    history_.mutable_negatives()->set_used(static_cast<std::uint32_t>(negatives.size()));
  }
  RETURN_IF_ERROR(task.Check());
  if (negatives.empty())
    return BadInput("no negative could be found; give --negatives, a larger genome or a higher --ratio");

  Dataset data;
  const auto own_group = [&] { return static_cast<std::uint32_t>(data.size()); };
  for (const Tile& tile : TilesOf(positives_)) data.Add(tile, Label::kPositive, own_group());
  for (std::size_t i = 0; i < negatives.size(); ++i) {
    data.Add(negatives[i], Label::kNegative, origins.empty() ? own_group() : origins[i]);
  }
  return data;
}

const std::string& Examples::NameOf(std::size_t example) const {
  const std::size_t positives = positives_.records.size();
  return (example < positives ? positives_.records[example] : negatives_.value().records[example - positives]).name;
}

}  // namespace cistream
