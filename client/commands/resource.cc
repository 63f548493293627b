// `genome`, `model`, `signal`, `track` and `library`, each with add, list, get and remove.

#include <fcntl.h>
#include <fmt/ranges.h>

#include "base/text.h"
#include "cistream/v1/catalog.grpc.pb.h"
#include "commands/commands.h"

#include "services/call.h"
#include "session.h"
#include "store/data_directory.h"

namespace cistream {
namespace {

using CatalogStub = v1::CatalogService::Stub;

// A request for the resource that the user named.
template <typename Request>
Request RequestFor(v1::ResourceKind kind, const std::string& name) {
  Request request;
  request.set_kind(kind);
  request.set_name(ValidUtf8(name));
  return request;
}

std::string DetailOf(const v1::Resource& resource) {
  if (resource.has_genome())
    return fmt::format("{} bases in {} contigs", resource.genome().bases(), resource.genome().contigs());
  if (resource.kind() == v1::RESOURCE_KIND_TRACK && resource.has_track())
    return fmt::format("on {}", resource.track().genomes().empty()
                                    ? "no genome"
                                    : fmt::to_string(fmt::join(resource.track().genomes(), ", ")));
  if (resource.has_motifs()) return fmt::format("{} motifs", resource.motifs());
  if (!resource.has_model()) return resource.damage();
  const v1::ModelInfo& model = resource.model();
  return model.recipe().preset() + (model.has_cv() ? fmt::format(", auROC {:.3f}", model.cv().auroc()) : "");
}

struct AddResourceCommand {
  v1::ResourceKind kind;
  std::string name;
  std::string path;
  std::string genome;

  void Declare(Arguments& arguments) {
    arguments.Text("NAME", name, "Letters, digits, '.', '_', '+' and '-'");
    arguments.Text("FILE", path, "The file to upload, or - for standard input");
    if (kind == v1::RESOURCE_KIND_TRACK)
      arguments.Text("--genome", genome, "Its genome (default: each one that it fits)");
  }

  Status Run(Session& session) const {
    ASSIGN_OR_RETURN(File file, File::Open(path == "-" ? "/dev/stdin" : path, O_RDONLY));
    const auto produce = [&](const Send<v1::AddResourceRequest>& send) -> Status {
      auto request = RequestFor<v1::AddResourceRequest>(kind, name);
      request.set_genome(ValidUtf8(genome));
      std::error_code not_regular;
      const std::uintmax_t size = std::filesystem::file_size(path, not_regular);
      if (!not_regular) request.set_bytes(static_cast<std::int64_t>(size));
      std::uint64_t sent = 0;
      do {
        ASSIGN_OR_RETURN(*request.mutable_data(), file.ReadSome(kChunkBytes));
        RETURN_IF_ERROR(send(request));
        sent += request.data().size();
        if (!not_regular && size > 0)
          session.console().Progress("uploading", static_cast<double>(sent) / static_cast<double>(size));
      } while (!request.data().empty());
      return Ok();
    };
    const auto response = session.Upload(&CatalogStub::AddResource, produce);
    session.console().ClearProgress();
    if (!response.ok()) return At("adding " + path, response.status());
    session.console().WarnOfAll(*response);
    return PrintSummary(response->resource(), session.options().json);
  }
};

struct ListResourcesCommand {
  v1::ResourceKind kind;

  static void Declare(Arguments& /*arguments*/) {}

  Status Run(Session& session) const {
    v1::ListResourcesRequest request;
    request.set_kind(kind);
    ASSIGN_OR_RETURN(Table table, Table::Open("", session.Style(TableStyle::kWithHeader),
                                              {"name", "version", "format", "bytes", "added", "detail"}));
    RETURN_IF_ERROR(
        session.Download(&CatalogStub::ListResources, request, [&](const v1::ListResourcesResponse& response) {
          const v1::Resource& resource = response.resource();
          table.AddRow(resource.name(), resource.version(), resource.format(), resource.bytes(),
                       FormatTime(resource.added().seconds()), DetailOf(resource));
          return Ok();
        }));
    return table.Commit();
  }
};

struct GetResourceCommand {
  v1::ResourceKind kind;
  std::string name;
  std::string path;

  void Declare(Arguments& arguments) {
    arguments.Text("NAME", name, "As `list` shows it");
    arguments.Text("-o,--output", path, "The file to write, or - for standard output");
  }

  Status Run(Session& session) const {
    if (path.empty()) return BadInput("give -o FILE");
    ASSIGN_OR_RETURN(Output output, Output::Open(path));
    RETURN_IF_ERROR(
        session.Download(&CatalogStub::GetResource, RequestFor<v1::GetResourceRequest>(kind, name),
                         [&](const v1::GetResourceResponse& response) { return output.Write(response.data()); }));
    return output.Commit();
  }
};

struct RemoveResourceCommand {
  v1::ResourceKind kind;
  std::string name;

  void Declare(Arguments& arguments) { arguments.Text("NAME", name, "As `list` shows it"); }

  Status Run(Session& session) const {
    return session.Call(&CatalogStub::RemoveResource, RequestFor<v1::RemoveResourceRequest>(kind, name)).status();
  }
};

}  // namespace

void AddResourceCommands(Arguments& program) {
  struct Kind {
    v1::ResourceKind kind;
    const char* formats;
    const char* example;
  };
  for (const auto& [kind, formats, example] :
       {Kind{v1::RESOURCE_KIND_GENOME, "FASTA or 2bit, which is kept as 2bit", "hg19.fa.gz"},
        Kind{v1::RESOURCE_KIND_MODEL, "a .cism file", "liver.cism"},
        Kind{v1::RESOURCE_KIND_SIGNAL, "bigWig, bigBed, BAM or BED", "h3k27ac.bw"},
        Kind{v1::RESOURCE_KIND_TRACK, "bigWig or bigBed", "liver.bw"},
        Kind{v1::RESOURCE_KIND_LIBRARY, "a file of motifs", "jaspar.meme"}}) {
    const std::string noun(KindName(kind));
    const std::string_view file = example;
    const std::string_view name = file.substr(0, file.find('.'));
    const auto usage = [&](std::string_view rest) {
      return fmt::format("Example:\n  cistream --server localhost:7470 {} {}", noun, rest);
    };
    Arguments group = program.Group(noun, fmt::format("Add, list, get or remove a daemon's {}", noun));
    group.Add("add", fmt::format("Upload {}; it replaces what has that name", formats),
              "Prints `key` and `value` of what was stored.\n\n" + usage(fmt::format("add {} {}", name, file)),
              AddResourceCommand{kind});
    group.Add("list", "List them",
              "Prints name, version (a hash of the file), format, bytes, added (UTC) and detail.\n\n" + usage("list"),
              ListResourcesCommand{kind});
    group.Add("get", "Download one", usage(fmt::format("get {} -o copy", name)), GetResourceCommand{kind});
    group.Add("remove", "Remove one", usage(fmt::format("remove {}", name)), RemoveResourceCommand{kind});
  }
}

}  // namespace cistream
