#include "store/intake.h"

#include <algorithm>

#include "formats/bbi_reader.h"
#include "formats/genome_file.h"
#include "formats/two_bit.h"

namespace cistream {
namespace {

v1::Resource NewResource(const Intake& intake) {
  v1::Resource resource;
  resource.set_kind(intake.kind);
  resource.set_name(intake.name);
  return resource;
}

StatusOr<v1::Resource> TakeInGenome(const DataDirectory& directory, const Intake& intake, const std::string& path,
                                    const std::string& label, const Task& task) {
  ASSIGN_OR_RETURN(const std::unique_ptr<Genome> genome, OpenGenomeFile(path, label, task));
  if (genome->contigs().total_length() == 0) return BadInput("{}: the genome has no bases", label);
  ASSIGN_OR_RETURN(File packed, directory.NewFile());
  RETURN_IF_ERROR(WriteTwoBit(*genome, packed, task));
  v1::Resource resource = NewResource(intake);
  resource.set_format("2bit");
  resource.mutable_genome()->set_contigs(genome->contigs().size());
  resource.mutable_genome()->set_bases(genome->contigs().total_length());
  RETURN_IF_ERROR(directory.Keep(packed, resource));
  return resource;
}

Status DescribeModel(const File& file, v1::Resource& resource) {
  ASSIGN_OR_RETURN(const SharedBytes content, file.Map());
  ASSIGN_OR_RETURN(const TrainedModel model, DecodeModelFile(content.bytes));
  resource.set_format("cism");
  *resource.mutable_model() = model.info;
  return Ok();
}

// Lengths tell assemblies apart. A track may name contigs that the genome lacks, as long as it shares one.
bool LiesOn(const ContigList& track, const ContigList& genome) {
  bool shares_one = false;
  for (const Contig& contig : track) {
    const StatusOr<std::int32_t> found = genome.Find(contig.name);
    if (found.ok() && genome[*found].length != contig.length) return false;
    shares_one = shares_one || found.ok();
  }
  return shares_one;
}

Status FindGenomesOf(const ContigList& contigs, StoredCatalog& catalog, const Intake& intake, v1::TrackInfo& info,
                     Task& task) {
  if (!intake.genome.empty()) {
    ASSIGN_OR_RETURN(const Versioned<Genome> genome, catalog.GetGenome(intake.genome, task));
    info.add_genomes(intake.genome);
    if (LiesOn(contigs, genome.item->contigs())) return Ok();
    return BadInput("the track's contigs are not those of {}; is it the right assembly?", intake.genome);
  }
  ASSIGN_OR_RETURN(const auto genomes, catalog.directory().List(v1::RESOURCE_KIND_GENOME));
  for (const v1::Resource& entry : genomes) {
    const auto genome = catalog.GetGenome(entry.name(), task);
    if (genome.ok() && LiesOn(contigs, genome->item->contigs())) info.add_genomes(entry.name());
  }
  if (info.genomes().empty())
    task.Warn("the track fits none of the daemon's genomes; add its genome, then add it again");
  return Ok();
}

Status DescribeTrack(const File& file, StoredCatalog& catalog, const Intake& intake, v1::Resource& resource,
                     Task& task) {
  ASSIGN_OR_RETURN(const BbiReader reader, BbiReader::Open(file));
  resource.set_format(reader.is_big_bed() ? "bigBed" : "bigWig");
  v1::TrackInfo& info = *resource.mutable_track();
  info.set_columns(reader.field_count());
  info.set_bed_columns(reader.standard_field_count());
  info.set_min(reader.summary().min);
  info.set_max(reader.summary().max);
  return FindGenomesOf(reader.contigs(), catalog, intake, info, task);
}

// Reads the whole file, so that one which was cut short is refused now and not when a model needs it.
Status DescribeSignal(const File& file, v1::Resource& resource, const Task& task) {
  ASSIGN_OR_RETURN(InputFile input, InputFile::Open(file.OwnPath()));
  input.NameInErrors("the file");
  ASSIGN_OR_RETURN(const std::string start, input.Peek(4));
  if (HasBigWigMagic(start) || HasBigBedMagic(start)) {
    resource.set_format(HasBigBedMagic(start) ? "bigBed" : "bigWig");
    return BbiReader::Open(file).status();
  }
  if (start == "BAM\1") {
    resource.set_format("BAM");
    return input.ForEachBlock([&](std::string_view /*bytes*/) { return task.Check(); });
  }
  resource.set_format("BED");
  LineReader lines(std::move(input));
  bool has_rows = false;
  RETURN_IF_ERROR(ReadBed(lines, [&](const BedRow& /*row*/) {
    has_rows = true;
    return task.Check();
  }));
  return has_rows ? Ok() : BadInput("the file is empty");
}

}  // namespace

StatusOr<v1::Resource> TakeIn(StoredCatalog& catalog, const Intake& intake, const File& file, Task& task) {
  v1::Resource resource = NewResource(intake);
  switch (intake.kind) {
    case v1::RESOURCE_KIND_GENOME:
      return TakeInGenome(catalog.directory(), intake, file.OwnPath(), "the file", task);
    case v1::RESOURCE_KIND_MODEL:
      RETURN_IF_ERROR(DescribeModel(file, resource));
      break;
    case v1::RESOURCE_KIND_TRACK:
      RETURN_IF_ERROR(DescribeTrack(file, catalog, intake, resource, task));
      break;
    default:
      RETURN_IF_ERROR(DescribeSignal(file, resource, task));
  }
  RETURN_IF_ERROR(task.Check());
  RETURN_IF_ERROR(catalog.directory().Keep(file, resource));
  return resource;
}

StatusOr<v1::Resource> TakeInPath(StoredCatalog& catalog, const Intake& intake, const std::string& path, Task& task) {
  RETURN_IF_ERROR(CheckName(intake.name));
  if (intake.kind == v1::RESOURCE_KIND_GENOME) return TakeInGenome(catalog.directory(), intake, path, path, task);
  ASSIGN_OR_RETURN(const SharedBytes content, MapFile(path));
  ASSIGN_OR_RETURN(File copy, catalog.directory().NewFile());
  RETURN_IF_ERROR(copy.Write(content.bytes));
  const StatusOr<v1::Resource> resource = TakeIn(catalog, intake, copy, task);
  return resource.ok() ? resource : At(path, resource.status());
}

}  // namespace cistream
