#include <map>

#include "base/text.h"
#include "cistream/v1/hub.grpc.pb.h"
#include "commands/commands.h"
#include "hub_folder.h"
#include "session.h"

namespace cistream {
namespace {

class HubCommand {
 public:
  void Declare(Arguments& arguments) {
    arguments.Text("--export", folder_, "Write a static hub of the stored tracks to this folder, for any web server");
    arguments.Text("--genome", genome_, "With --export: whose tracks, if several genomes have some");
  }

  Status Run(Session& session) const {
    if (folder_.empty() && !genome_.empty()) return BadInput("--genome is for --export");
    return folder_.empty() ? PrintLinks(session) : Export(session);
  }

 private:
  static Status PrintLinks(Session& session) {
    ASSIGN_OR_RETURN(const v1::GetLinksResponse links,
                     session.Call(&v1::HubService::Stub::GetLinks, v1::GetLinksRequest()));
    if (!links.ssh_tunnel().empty()) {
      session.console().Warn(
          "these links lead to loopback. From another machine, run the ssh line there first. UCSC needs a public "
          "address: start cistreamd with --http and --public-url, or host the folder from `cistream hub --export DIR`");
    }
    if (session.options().json) return PrintSummary(links, true);
    ASSIGN_OR_RETURN(Table table, Table::Open("", TableStyle::kWithHeader, {"what", "link"}));
    table.AddRow("viewer", links.viewer());
    for (const auto& [kind, hubs] : {std::pair("hub", links.hubs()), {"public hub", links.public_hubs()}}) {
      for (const auto& [genome, url] : std::map<std::string, std::string>(hubs.begin(), hubs.end()))
        table.AddRow(fmt::format("{} {}", kind, genome), url);
    }
    if (!links.ssh_tunnel().empty()) table.AddRow("tunnel", links.ssh_tunnel());
    return table.Commit();
  }

  Status Export(Session& session) const {
    v1::ExportHubRequest request;
    request.set_genome(ValidUtf8(genome_));
    ASSIGN_OR_RETURN(HubFolder folder, HubFolder::Open(folder_));
    RETURN_IF_ERROR(
        session.Download(&v1::HubService::Stub::ExportHub, request,
                         [&](const v1::ExportHubResponse& response) { return folder.Receive(response.file()); }));
    RETURN_IF_ERROR(folder.Commit());
    session.console().Remark(
        fmt::format("put {} on a web server, and give browsers the address of its hub.txt", folder_));
    return Ok();
  }

  std::string folder_;
  std::string genome_;
};

}  // namespace

void AddHubCommand(Arguments& program) {
  program.Add<HubCommand>("hub", "Print a daemon's viewer and track hub links, or export a hub",
                          "Prints `what` and `link`. Whoever has a link can read all tracks.\n\nExample:\n  cistream "
                          "--server localhost:7470 hub");
}

}  // namespace cistream
