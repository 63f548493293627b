#include "analysis/record_set.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "formats/line_reader.h"

namespace cistream {
namespace {

constexpr std::size_t kMostRegions = 50'000'000;

Status NeedsGenome() {
  return Error(StatusCode::kFailedPrecondition, "regions and variants need a genome; give --genome");
}

StatusOr<Locus> LocateRegion(const v1::Region& region, const Genome* genome) {
  if (genome == nullptr) return NeedsGenome();
  return genome->contigs().Locate(region.contig(), region.start(), OptionalIf(region.has_end(), region.end()));
}

Status ReadRegion(const v1::Record& given, const Genome* genome, InputRecord& record) {
  const v1::Region& region = given.region();
  const StatusOr<Locus> locus = LocateRegion(region, genome);
  const Span span = locus.ok() ? locus->span : Span{region.start(), region.end()};
  if (record.name.empty()) record.name = NameOfSpan(region.contig(), span);
  RETURN_IF_ERROR(locus.status());
  if (span.length() > kMaxRecordLength) {
    return BadInput("the region is past the limit of {} bases for one record; scan it instead", kMaxRecordLength);
  }
  if (given.has_summit() && (given.summit() < span.start || given.summit() >= span.end)) {
    return BadInput("the summit, {}, lies outside its region", given.summit());
  }
  record.locus = *locus;
  if (given.has_summit()) record.summit = given.summit();
  return Ok();
}

Status ReadVariant(const v1::Variant& variant, const Genome* genome, InputRecord& record) {
  if (record.name.empty()) {
    record.name = fmt::format("{}:{}:{}>{}", variant.contig(), variant.position(), variant.ref(), variant.alt());
  }
  if (genome == nullptr) return NeedsGenome();
  ASSIGN_OR_RETURN(Substitution change, NormaliseVariant(variant, *genome));
  record.variant = std::make_unique<Substitution>(std::move(change));
  return Ok();
}

}  // namespace

std::string NameOfSpan(std::string_view contig, Span span) {
  return fmt::format("{}:{}-{}", contig, span.start, span.end);
}

Status SkipOrFail(const Status& fault, bool skip_invalid) {
  if (!absl::IsInvalidArgument(fault)) return fault;
  return skip_invalid ? Ok() : BadInput("{} (--skip-invalid drops such records)", MessageOf(fault));
}

Status RecordSet::AddLetters(const std::string& letters) {
  if (sequences[sequences.size() - 1].size() + letters.size() > kMaxRecordLength) {
    return Locate(records.back(),
                  BadInput("the sequence is past the limit of {} bases for one record; give the file as "
                           "--genome and scan it",
                           kMaxRecordLength));
  }
  EncodeBases(letters, sequences.Extend(letters.size()).data());
  total_length_ += std::ssize(letters);
  return Ok();
}

void RecordSet::StartRecord(const v1::Record& given, const Genome* genome) {
  InputRecord& record = records.emplace_back(InputRecord{.name = given.name(), .line = given.line()});
  if (given.has_strength() && std::isfinite(given.strength())) record.strength = given.strength();
  if (given.has_sequence()) {
    record.sequence = sequences.size();
    sequences.AddBlank(0);
  } else if (given.has_region()) {
    record.fault = ReadRegion(given, genome, record);
    if (record.locus) total_length_ += record.locus->span.length();
  } else if (given.has_variant()) {
    record.fault = ReadVariant(given.variant(), genome, record);
  } else {
    record.fault = BadInput("the record has no sequence, region or variant");
  }
}

Status RecordSet::Add(const v1::Records& batch, const Genome* genome) {
  if (!batch.file().empty()) file = batch.file();
  for (const v1::Record& given : batch.records()) {
    if (!given.has_sequence()) RETURN_IF_ERROR(CheckComplete());

    if (!is_open_) StartRecord(given, genome);
    if (given.has_sequence()) RETURN_IF_ERROR(AddLetters(given.sequence()));
    is_open_ = given.has_sequence() && given.continues();
  }
  return Ok();
}

Status RecordSet::RemoveInvalid(bool skip) {
  const auto unchecked = std::span(records).subspan(std::min(checked_, records.size()));
  const auto has_fault = [](const InputRecord& record) { return !record.fault.ok(); };
  for (const InputRecord& record : unchecked) {
    if (has_fault(record)) RETURN_IF_ERROR(SkipOrFail(Locate(record, record.fault), skip));
  }
  const std::size_t invalid = std::ranges::remove_if(unchecked, has_fault).size();
  removed += invalid;
  records.resize(records.size() - invalid);
  checked_ = records.size();
  return Ok();
}

Status RecordSet::CheckComplete() const {
  return is_open_ ? Locate(records.back(), BadInput("the sequence was to be continued, but was not")) : Ok();
}

RecordSet RecordSet::TakeComplete() {
  RecordSet rest;
  rest.file = file;
  if (is_open_ && records.size() == 1) return rest;
  if (is_open_) {
    rest.sequences.Add(sequences[sequences.size() - 1]);
    rest.records.push_back(std::move(records.back()));
    rest.records[0].sequence = 0;
    records.pop_back();
  }
  rest.is_open_ = std::exchange(is_open_, false);
  return std::exchange(*this, std::move(rest));
}

Status RecordSet::Locate(const InputRecord& record, const Status& fault) const {
  const bool needs_name = record.sequence.has_value();
  return At(LineOf(file, record.line), needs_name ? At("record " + Quoted(record.name), fault) : fault);
}

Status RegionCollector::Add(const v1::Records& batch, const Genome* genome, bool skip_invalid) {
  if (!batch.file().empty()) file = batch.file();
  for (const v1::Record& record : batch.records()) {
    if (!record.has_region()) return At(file, BadInput("regions are needed here, as BED or contig:first-last"));

    if (const StatusOr<Locus> locus = LocateRegion(record.region(), genome); locus.ok()) {
      loci.push_back(*locus);
    } else {
      RETURN_IF_ERROR(SkipOrFail(At(LineOf(file, record.line()), locus.status()), skip_invalid));
      ++skipped;
    }
  }
  return loci.size() > kMostRegions ? At(file, BadInput("past the limit of {} regions", kMostRegions)) : Ok();
}

void RegionCollector::WarnOfSkipped(Task& task) const {
  if (skipped > 0) task.Warn(fmt::format("skipped {} invalid regions of {}", skipped, file));
}

}  // namespace cistream
