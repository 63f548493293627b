#include "formats/big_bed_writer.h"

#include <array>

#include "base/bytes.h"

namespace cistream {
namespace {

constexpr std::size_t kRowsPerBlock = 512;
constexpr std::int64_t kFinestBedZoom = 4096;

BbiHead BedHead(const BedSchema& schema, const ContigList& contigs) {
  std::vector<BedColumn> columns = {{"string", "chrom", "Contig"},
                                    {"uint", "chromStart", "Start, from 0"},
                                    {"uint", "chromEnd", "End, not included"},
                                    {"string", "name", "Name"},
                                    {"uint", "score", schema.score_meaning},
                                    {"char[1]", "strand", "+, - or . for neither"}};
  BbiHead head = {.magic = kBigBedMagic,
                  .standard_field_count = static_cast<std::uint16_t>(columns.size()),
                  .auto_sql = fmt::format("table {}\n\"{}\"\n(\n", schema.name, schema.meaning),
                  .zoom_levels = PlanZoomLevels(kFinestBedZoom, contigs)};
  columns.insert(columns.end(), schema.extra_columns.begin(), schema.extra_columns.end());
  head.field_count = static_cast<std::uint16_t>(columns.size());
  for (const BedColumn& column : columns) {
    head.auto_sql += fmt::format("{} {}; \"{}\"\n", column.type, column.name, column.meaning);
  }
  head.auto_sql += ")\n";
  return head;
}

}  // namespace

BigBedWriter::BigBedWriter(ByteSink& sink, const ContigList& contigs, const BedSchema& schema)
    : writer_(sink, contigs, BedHead(schema, contigs)), index_names_(schema.index_names) {}

Status BigBedWriter::Add(Locus locus, std::string_view columns) {
  const bool new_contig = locus.contig != block_locus_.contig;
  SummariseUpTo(new_contig ? kMaxContigLength : locus.span.start);
  summarised_ = locus.span.start;
  open_ends_.push(locus.span.end);

  if (new_contig || block_rows_ == kRowsPerBlock) RETURN_IF_ERROR(CloseBlock());
  if (block_rows_++ == 0) block_locus_ = locus;
  block_locus_.span.end = std::max(block_locus_.span.end, locus.span.end);
  AppendBytes(block_, writer_.ExtentOf(locus));
  block_.append(columns).push_back('\0');
  ++row_count_;
  if (index_names_) names_.emplace_back(columns.substr(0, columns.find('\t')), block_count_);
  return Ok();
}

void BigBedWriter::SummariseUpTo(std::int64_t position) {
  while (!open_ends_.empty() && summarised_ < position) {
    const std::int64_t record = summarised_ / kFinestBedZoom;
    const Span run = {summarised_, std::min({position, open_ends_.top(), (record + 1) * kFinestBedZoom})};
    const std::array depth = {static_cast<float>(open_ends_.size())};
    writer_.AddSummary(writer_.ExtentOf({block_locus_.contig, run}), record, ValueSummary::Of(depth, run.length()));
    summarised_ = run.end;
    while (!open_ends_.empty() && open_ends_.top() <= summarised_) open_ends_.pop();
  }
}

Status BigBedWriter::CloseBlock() {
  if (std::exchange(block_rows_, 0) == 0) return Ok();
  ++block_count_;
  return writer_.AddBlock(writer_.ExtentOf(block_locus_), std::exchange(block_, {}));
}

Status BigBedWriter::Finish() {
  SummariseUpTo(kMaxContigLength);
  RETURN_IF_ERROR(CloseBlock());
  return writer_.Finish(row_count_, std::move(names_));
}

}  // namespace cistream
