#include "analysis/motif_scan.h"

#include <algorithm>
#include <cmath>

#include "analysis/motif_messages.h"
#include "base/parallel.h"
#include "base/text.h"
#include "dna/locus_set.h"
#include "formats/big_bed_writer.h"
#include "motifs/clusters.h"

namespace cistream {
namespace {

constexpr std::int64_t kValuesPerMessage = 50'000;

// Part of a record, in the contig's positions for a region.
struct RecordPart {
  const InputRecord* record;
  Span span;
};

StatusOr<Span> ExtentOf(const RecordSet& input, const InputRecord& record) {
  if (record.variant != nullptr)
    return input.Locate(record, BadInput("motifs are applied to sequences and regions, not variants"));
  return record.locus ? record.locus->span : Span{0, std::ssize(input.sequences[record.sequence.value()])};
}

StatusOr<std::vector<Base>> BasesOf(const RecordSet& input, const RecordPart& part, const Genome* genome) {
  if (part.record->locus) return genome->Read({part.record->locus->contig, part.span});
  const Bases bases = Slice(input.sequences[part.record->sequence.value()], part.span);
  return std::vector<Base>(bases.begin(), bases.end());
}

// Calls make(part) in parallel, and consume(part, result) in order. Short parts go together, up to `bases` or `count`.
template <typename Result>
Status MapParts(std::span<const RecordPart> parts, std::int64_t bases, std::int64_t count, const Task& task,
                const std::function<StatusOr<Result>(const RecordPart&)>& make,
                const std::function<Status(const RecordPart&, Result&)>& consume) {
  std::vector<Span> groups;
  for (std::int64_t held = 0, i = 0; i < std::ssize(parts); held += parts[i++].span.length()) {
    if (groups.empty() || held >= bases || groups.back().length() >= count) {
      groups.push_back({i, i});
      held = 0;
    }
    ++groups.back().end;
  }
  const RecordPart* next = parts.data();
  return MapInOrder<std::vector<Result>>(
      groups.size(),
      [&](std::size_t group) -> StatusOr<std::vector<Result>> {
        RETURN_IF_ERROR(task.Check());
        std::vector<Result> results;
        for (const RecordPart& part : Slice(parts, groups[group])) {
          ASSIGN_OR_RETURN(results.emplace_back(), make(part));
        }
        return results;
      },
      [&](std::vector<Result>& results) -> Status {
        for (Result& result : results) RETURN_IF_ERROR(consume(*next++, result));
        return Ok();
      });
}

// Sends a message whenever enough has been added to it.
template <typename Response>
class Outbox {
 public:
  explicit Outbox(const std::function<Status(const Response&)>& send) : send_(send) {}

  Status Added(std::int64_t values) { return (values_ += values) < kValuesPerMessage ? Ok() : Flush(); }

  Status Flush() {
    const Status sent = std::exchange(values_, 0) == 0 ? Ok() : send_(response);
    response.Clear();
    return sent;
  }

  Response response;

 private:
  const std::function<Status(const Response&)>& send_;
  std::int64_t values_ = 0;
};

float BitsOf(const Site& site) {
  return site.score == kNoSite ? kNoScore : static_cast<float>(site.score / kScoreUnitsPerBit);
}

}  // namespace

StatusOr<MotifScan> MotifScan::Create(std::span<const Motif> motifs, const v1::SiteSettings& settings,
                                      const Genome* genome, Task& task) {
  ASSIGN_OR_RETURN(const SiteOptions options, FromMessage(settings));
  MotifScan scan;
  scan.motifs_ = motifs;
  scan.genome_ = genome;
  ASSIGN_OR_RETURN(scan.matrices_, MakeMatrices(motifs, options, task));
  double sites_per_base = 1e-3;
  for (const WeightMatrix& matrix : scan.matrices_) sites_per_base += 2 * matrix.site_chance() + 1e-4;
  scan.bases_per_piece_ = std::clamp<std::int64_t>(std::llround(30'000 / sites_per_base), 256, 1 << 19);
  const auto hopeless = std::ranges::count(scan.matrices_, 0.0, &WeightMatrix::site_chance);
  if (hopeless > 0) {
    task.Warn(fmt::format("{} of the {} motifs are too short or too vague to have any site at p <= {}", hopeless,
                          motifs.size(), options.pvalue));
  }
  return scan;
}

const std::string& MotifScan::ChromOf(const InputRecord& record) const {
  return record.locus ? genome_->contigs()[record.locus->contig].name : record.name;
}

Status MotifScan::ForEachSite(const RecordSet& input, const SiteVisitor& visit, const Task& task) const {
  std::vector<RecordPart> parts;
  for (const InputRecord& record : input.records) {
    ASSIGN_OR_RETURN(const Span whole, ExtentOf(input, record));
    for (std::int64_t start = whole.start; start < whole.end; start += bases_per_piece_) {
      parts.push_back({&record, {start, std::min(whole.end, start + bases_per_piece_ + std::int64_t{kMaxMotifWidth})}});
    }
  }
  const auto find = [&](const RecordPart& part) -> StatusOr<std::vector<Site>> {
    ASSIGN_OR_RETURN(const std::vector<Base> bases, BasesOf(input, part, genome_));
    std::vector<Site> sites = FindAllSites(matrices_, ScanText(bases), {0, part.span.length()});
    sites.erase(std::ranges::lower_bound(sites, bases_per_piece_, {}, &Site::start),
                sites.end());  // those are the next part's
    for (Site& site : sites) site.start += part.span.start;
    return sites;
  };
  return MapParts<std::vector<Site>>(
      parts, bases_per_piece_ / 4, 256, task, find,
      [&](const RecordPart& part, std::vector<Site>& sites) { return visit(*part.record, sites); });
}

Status MotifScan::SendSites(const RecordSet& input, const Send& send, const Task& task) const {
  Outbox outbox(send);
  RETURN_IF_ERROR(ForEachSite(
      input,
      [&](const InputRecord& record, std::span<const Site> sites) -> Status {
        while (!sites.empty()) {
          const auto some = sites.first(std::min<std::size_t>(sites.size(), kValuesPerMessage));
          v1::Sites& columns = *outbox.response.add_sites();
          columns.set_chrom(ChromOf(record));
          for (const Site& site : some) {
            columns.add_starts(site.start);
            columns.add_motifs(site.motif);
            columns.add_reverse(site.reverse != 0);
            columns.add_scores(BitsOf(site));
            columns.add_pvalues(matrices_[site.motif].PValue(site));
          }
          RETURN_IF_ERROR(outbox.Added(std::ssize(some) + std::ssize(columns.chrom()) / 16));
          sites = sites.subspan(some.size());
        }
        return Ok();
      },
      task));
  return outbox.Flush();
}

Status MotifScan::SendClusters(const RecordSet& input, const v1::ClusterSettings& settings, const Send& send,
                               const Task& task) const {
  const int least = settings.has_sites() ? settings.sites() : 3;
  const int window = settings.has_window() ? settings.window() : 100;
  if (!InRange(least, 2, 1000) || window < 1)
    return BadInput("a cluster needs 2 to 1000 sites, and a window of 1 or more");
  ClusterFinder finder(least, window);
  Outbox outbox(send);
  const InputRecord* current = nullptr;
  const auto add = [&](const std::optional<SiteCluster>& cluster) {
    if (!cluster) return Ok();
    v1::SiteCluster& row = *outbox.response.add_clusters();
    row.set_chrom(ChromOf(*current));
    row.set_start(cluster->span.start);
    row.set_end(cluster->span.end);
    row.set_sites(cluster->sites);
    for (const std::uint32_t motif : cluster->motifs)
      *row.mutable_motifs() += (row.motifs().empty() ? "" : ",") + motifs_[motif].id;
    return outbox.Added(static_cast<std::int64_t>(row.ByteSizeLong()) / 16 + 1);
  };
  RETURN_IF_ERROR(ForEachSite(
      input,
      [&](const InputRecord& record, std::span<const Site> sites) -> Status {
        if (&record != current) RETURN_IF_ERROR(add(finder.Finish()));
        current = &record;
        for (const Site& site : sites)
          RETURN_IF_ERROR(add(finder.Add({site.start, site.start + matrices_[site.motif].width()}, site.motif)));
        return Ok();
      },
      task));
  RETURN_IF_ERROR(add(finder.Finish()));
  return outbox.Flush();
}

Status MotifScan::SendSummaries(const RecordSet& input, const v1::SummarySettings& settings, const Send& send,
                                const Task& task) const {
  const std::int64_t step = settings.has_step() ? settings.step() : settings.window();
  if ((settings.has_window() || settings.has_step()) && !InRange(step, 1, settings.window()))
    return BadInput("the step must be from 1 to the window");
  Outbox outbox(send);
  const auto summarise = [&](const RecordPart& part) -> StatusOr<v1::SiteSummaries> {
    ASSIGN_OR_RETURN(const std::vector<Base> bases, BasesOf(input, part, genome_));
    const ScanText text(bases);
    v1::SiteSummaries row;
    row.set_name(part.record->name);
    row.set_chrom(ChromOf(*part.record));
    row.set_start(part.span.start);
    row.set_end(part.span.end);
    for (const WeightMatrix& matrix : matrices_) {
      if (part.span.length() > bases_per_piece_) RETURN_IF_ERROR(task.Check());
      const SiteSummary summary = matrix.Summarise(text, {0, part.span.length()});
      row.add_counts(summary.count);
      row.add_best_scores(BitsOf(summary.best));
    }
    return row;
  };
  std::vector<RecordPart> parts;
  const auto run_parts = [&] {
    return MapParts<v1::SiteSummaries>(
        std::exchange(parts, {}), bases_per_piece_ / 4, kValuesPerMessage / std::ssize(matrices_), task, summarise,
        [&](const RecordPart& /*part*/, v1::SiteSummaries& row) {
          return outbox.Added(
              static_cast<std::int64_t>((*outbox.response.add_summaries() = std::move(row)).ByteSizeLong()) / 16 + 1);
        });
  };
  for (const InputRecord& record : input.records) {
    ASSIGN_OR_RETURN(const Span whole, ExtentOf(input, record));
    if (!settings.has_window()) parts.push_back({&record, whole});
    for (std::int64_t start = whole.start; settings.has_window() && start + settings.window() <= whole.end;
         start += step) {
      parts.push_back({&record, {start, start + settings.window()}});
      if (std::ssize(parts) == kValuesPerMessage) RETURN_IF_ERROR(run_parts());
    }
  }
  RETURN_IF_ERROR(run_parts());
  return outbox.Flush();
}

Status MotifScan::WriteBigBed(std::vector<Locus> regions, ByteSink& sink, const Task& task) const {
  static constexpr std::array<BedColumn, 3> kColumns = {{{"string", "motif", "Id of the motif"},
                                                         {"float", "bits", "Log2 odds against the background"},
                                                         {"double", "pValue", "Chance of so high a score"}}};
  const LocusSet merged(std::move(regions));
  RecordSet input;
  for (const Locus& locus : merged.loci()) input.records.push_back({.locus = locus});
  std::ranges::stable_sort(input.records, {},
                           [&](const InputRecord& record) -> const std::string& { return ChromOf(record); });
  std::vector<std::pair<std::string, std::string>> labels;
  for (const Motif& motif : motifs_) labels.emplace_back(BrowserText(motif.name, 255), BrowserText(motif.id, 255));
  BigBedWriter writer(sink, genome_->contigs(),
                      {"site", "Sites of motifs", "-100 log10(pValue), up to 1000", kColumns});
  RETURN_IF_ERROR(ForEachSite(
      input,
      [&](const InputRecord& record, std::span<const Site> sites) -> Status {
        for (const Site& site : sites) {
          const double pvalue = matrices_[site.motif].PValue(site);
          RETURN_IF_ERROR(
              writer.Add({record.locus.value().contig, {site.start, site.start + matrices_[site.motif].width()}},
                         fmt::format("{}\t{}\t{}\t{}\t{}\t{:.3g}", labels[site.motif].first,
                                     std::lround(std::min(1000.0, -100 * std::log10(pvalue))),
                                     site.reverse != 0 ? '-' : '+', labels[site.motif].second, BitsOf(site), pvalue)));
        }
        return Ok();
      },
      task));
  return writer.Finish();
}

Status SendAffinities(const AffinityModel& model, const RecordSet& input, const Genome* genome,
                      const std::function<Status(const v1::ComputeAffinitiesResponse&)>& send, const Task& task) {
  std::vector<RecordPart> parts;
  for (const InputRecord& record : input.records) {
    ASSIGN_OR_RETURN(const Span whole, ExtentOf(input, record));
    parts.push_back({&record, whole});
  }
  Outbox outbox(send);
  RETURN_IF_ERROR(MapParts<std::vector<float>>(
      parts, 10'000'000 / static_cast<std::int64_t>(model.size()), 256, task,
      [&](const RecordPart& part) -> StatusOr<std::vector<float>> {
        ASSIGN_OR_RETURN(const std::vector<Base> bases, BasesOf(input, part, genome));
        return model.Affinities(bases, task);
      },
      [&](const RecordPart& part, std::vector<float>& affinities) {
        outbox.response.add_names(part.record->name);
        outbox.response.mutable_affinities()->Add(affinities.begin(), affinities.end());
        return outbox.Added(std::ssize(affinities) + std::ssize(part.record->name) / 16);
      }));
  return outbox.Flush();
}

}  // namespace cistream
