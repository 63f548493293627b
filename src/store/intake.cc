#include "store/intake.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "analysis/window_track.h"

#include "base/atomic_file.h"
#include "formats/bbi_reader.h"
#include "formats/genome_file.h"
#include "formats/two_bit.h"

namespace cistream {
namespace {

StatusOr<v1::Resource> KeepAs(const DataDirectory& directory, const Intake& intake, const File& file,
                              v1::Resource resource) {
  resource.set_kind(intake.kind);
  resource.set_name(intake.name);
  std::array additions = {DataDirectory::Addition{&file, std::move(resource)}};
  RETURN_IF_ERROR(directory.Keep(additions));
  return additions[0].resource;
}

StatusOr<v1::Resource> TakeInGenome(const DataDirectory& directory, const Intake& intake, const std::string& path,
                                    const std::string& label, const Task& task) {
  ASSIGN_OR_RETURN(const std::unique_ptr<Genome> genome, OpenGenomeFile(path, label, task));
  if (genome->contigs().total_length() == 0) return BadInput("{}: the genome has no bases", label);
  ASSIGN_OR_RETURN(File packed, directory.NewFile());
  RETURN_IF_ERROR(WriteTwoBit(*genome, packed, task));
  v1::Resource resource;
  resource.set_format("2bit");
  resource.mutable_genome()->set_contigs(genome->contigs().size());
  resource.mutable_genome()->set_bases(genome->contigs().total_length());
  return KeepAs(directory, intake, packed, std::move(resource));
}

v1::Resource TrackResource(const BbiReader& reader) {
  v1::Resource resource;
  resource.set_kind(v1::RESOURCE_KIND_TRACK);
  resource.set_format(reader.is_big_bed() ? "bigBed" : "bigWig");
  v1::TrackInfo& info = *resource.mutable_track();
  info.set_columns(reader.field_count());
  info.set_bed_columns(reader.standard_field_count());
  const bool sound = std::isfinite(reader.summary().min) && std::isfinite(reader.summary().max);
  info.set_min(sound ? reader.summary().min : 0);
  info.set_max(sound ? reader.summary().max : 1);
  return resource;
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
  resource = TrackResource(reader);
  return FindGenomesOf(reader.contigs(), catalog, intake, *resource.mutable_track(), task);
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

StatusOr<std::vector<Motif>> ReadMotifFile(const File& file) {
  ASSIGN_OR_RETURN(InputFile input, InputFile::Open(file.OwnPath()));
  input.NameInErrors("the file");
  LineReader lines(std::move(input));
  return ReadMotifs(lines);
}

Status TakeInPath(StoredCatalog& catalog, const Intake& intake, const std::string& path, Task& task) {
  if (intake.kind == v1::RESOURCE_KIND_GENOME)
    return TakeInGenome(catalog.directory(), intake, path, path, task).status();
  ASSIGN_OR_RETURN(const SharedBytes content, MapFile(path));
  ASSIGN_OR_RETURN(File copy, catalog.directory().NewFile());
  RETURN_IF_ERROR(copy.Write(content.bytes));
  return At(path, TakeIn(catalog, intake, copy, task).status());
}

}  // namespace

StatusOr<v1::Resource> DescribeModelFile(const File& file) {
  ASSIGN_OR_RETURN(const SharedBytes content, file.Map());
  ASSIGN_OR_RETURN(const TrainedModel model, DecodeModelFile(content.bytes));
  v1::Resource resource;
  resource.set_kind(v1::RESOURCE_KIND_MODEL);
  resource.set_format("cism");
  *resource.mutable_model() = model.info;
  if (!model.model->shortest_scored() || !InRange(model.info.window(), 1, kMaxWindow)) return resource;
  const bool validated = !model.held_out_positives.empty() && !model.held_out_negatives.empty();
  resource.mutable_track()->set_min(validated ? model.held_out_negatives.CutoffPassingAtLeast(0.99) : -2);
  resource.mutable_track()->set_max(validated ? model.held_out_positives.CutoffPassingAtLeast(0.01) : 2);
  return resource;
}

StatusOr<v1::Resource> DescribeTrackFile(const File& file, const std::string& genome) {
  ASSIGN_OR_RETURN(const BbiReader reader, BbiReader::Open(file));
  v1::Resource resource = TrackResource(reader);
  resource.mutable_track()->add_genomes(genome);
  return resource;
}

StatusOr<v1::Resource> TakeIn(StoredCatalog& catalog, const Intake& intake, const File& file, Task& task) {
  v1::Resource resource;
  switch (intake.kind) {
    case v1::RESOURCE_KIND_GENOME:
      return TakeInGenome(catalog.directory(), intake, file.OwnPath(), "the file", task);
    case v1::RESOURCE_KIND_MODEL: {
      ASSIGN_OR_RETURN(resource, DescribeModelFile(file));
      break;
    }
    case v1::RESOURCE_KIND_LIBRARY: {
      ASSIGN_OR_RETURN(const std::vector<Motif> motifs, ReadMotifFile(file));
      resource.set_format("motifs");
      resource.set_motifs(static_cast<std::int32_t>(motifs.size()));
      break;
    }
    case v1::RESOURCE_KIND_TRACK:
      RETURN_IF_ERROR(DescribeTrack(file, catalog, intake, resource, task));
      break;
    default:
      RETURN_IF_ERROR(DescribeSignal(file, resource, task));
  }
  RETURN_IF_ERROR(task.Check());
  return KeepAs(catalog.directory(), intake, file, std::move(resource));
}

StatusOr<std::vector<Motif>> ReadLibrary(const DataDirectory& directory, const std::string& name) {
  ASSIGN_OR_RETURN(const DataDirectory::Stored stored, directory.Read(v1::RESOURCE_KIND_LIBRARY, name));
  ASSIGN_OR_RETURN(File copy, File::InMemory());
  RETURN_IF_ERROR(copy.Write(stored.content.bytes));
  return ReadMotifFile(copy);
}

StatusOr<bool> RegisterPath(StoredCatalog& catalog, const Intake& intake, const std::string& path, Task& task) {
  RETURN_IF_ERROR(CheckName(intake.name));
  const DataDirectory& directory = catalog.directory();
  const auto record = directory.root() / "registered" / fmt::format("{}.{}", KindName(intake.kind), intake.name);
  std::string source;
  if (std::error_code ignored; std::filesystem::is_regular_file(path, ignored)) {
    ASSIGN_OR_RETURN(const SharedBytes content, MapFile(path));
    source = VersionOf(content.bytes);
    if (ReadSmallFile(record, 100).value_or("") == source && directory.Read(intake.kind, intake.name).ok())
      return false;
  }
  RETURN_IF_ERROR(TakeInPath(catalog, intake, path, task));
  RETURN_IF_ERROR(WriteFileAtomically(record, source, 0600));
  return true;
}

}  // namespace cistream
