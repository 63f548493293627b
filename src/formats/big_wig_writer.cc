#include "formats/big_wig_writer.h"

#include <algorithm>
#include <cmath>

namespace cistream {
namespace {

constexpr std::int64_t kCellsPerSection = 4096;

}  // namespace

BigWigWriter::BigWigWriter(ByteSink& sink, const ContigList& contigs, Grid grid)
    : writer_(sink, contigs, {.zoom_levels = PlanZoomLevels(kCellsPerZoomRecord * grid.step, contigs)}), grid_(grid) {}

Status BigWigWriter::Add(std::int32_t contig, std::int64_t first_cell, std::span<const float> values) {
  const auto is_finite = [](float value) { return std::isfinite(value); };
  for (auto run = std::ranges::find_if(values, is_finite); run != values.end();) {
    const std::int64_t cell = first_cell + (run - values.begin());
    if (contig != contig_ || cell != first_cell_ + std::ssize(values_) || cell % kCellsPerSection == 0) {
      RETURN_IF_ERROR(CloseSection());
      contig_ = contig;
      first_cell_ = cell;
    }
    const auto room = std::min(kCellsPerSection - cell % kCellsPerSection, values.end() - run);
    const auto run_end = std::find_if_not(run, run + room, is_finite);
    values_.insert(values_.end(), run, run_end);
    run = std::find_if(run_end, values.end(), is_finite);
  }
  return Ok();
}

Status BigWigWriter::CloseSection() {
  if (values_.empty()) return Ok();
  const auto extent_of = [&](Span cells) { return writer_.ExtentOf({contig_, grid_.BasesOf(cells)}); };
  const Span section = {first_cell_, first_cell_ + std::ssize(values_)};
  for (std::int64_t record = section.start / kCellsPerZoomRecord; record * kCellsPerZoomRecord < section.end;
       ++record) {
    const Span cells = {std::max(section.start, record * kCellsPerZoomRecord),
                        std::min(section.end, (record + 1) * kCellsPerZoomRecord)};
    const auto values = Slice(std::span(values_), {cells.start - section.start, cells.end - section.start});
    writer_.AddSummary(extent_of(cells), record, ValueSummary::Of(values, grid_.step));
  }
  ++section_count_;
  std::string content = EncodeFixedStepSection(extent_of(section), values_);
  values_.clear();
  return writer_.AddBlock(extent_of(section), std::move(content));
}

Status BigWigWriter::Finish() {
  RETURN_IF_ERROR(CloseSection());
  return writer_.Finish(section_count_);
}

}  // namespace cistream
