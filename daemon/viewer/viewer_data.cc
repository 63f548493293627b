#include "viewer/viewer_data.h"

#include <nlohmann/json.hpp>
#include <ranges>

namespace cistream {
namespace {

using Json = nlohmann::json;

std::string Dump(const Json& value) { return value.dump(-1, ' ', false, Json::error_handler_t::replace); }

Json DescribeGenome(const v1::Resource& genome, const Hubs::Listing& listing, const v1::GetLinksResponse& links) {
  Json tracks = Json::array();
  for (const HubTrack& track : listing.tracks) {
    tracks.push_back({{"name", track.name},
                      {"link", track.link},
                      {"live", track.is_live},
                      {"bed", track.info.columns() > 0},
                      {"min", track.info.min()},
                      {"max", track.info.max()}});
  }
  const auto published = links.public_hubs().find(genome.name());
  return {{"name", genome.name()},
          {"bases", genome.genome().bases()},
          {"twoBit", listing.description.two_bit_link},
          {"position", listing.description.default_position},
          {"publicHub", published == links.public_hubs().end() ? "" : published->second},
          {"tracks", tracks}};
}

Json DescribeModel(const v1::Resource& resource) {
  const v1::ModelInfo& model = resource.model();
  return {{"name", resource.name()},
          {"preset", model.recipe().preset()},
          {"auroc", model.has_cv() ? Json(model.cv().auroc()) : Json()},
          {"auprc", model.has_cv() ? Json(model.cv().auprc()) : Json()},
          {"positives", model.positives().used()},
          {"source", model.positives().source()},
          {"window", model.window()},
          {"damage", resource.damage()}};
}

Json DescribeJob(const v1::Job& job) {
  return {{"id", job.id()},       {"kind", job.kind()},         {"name", job.name()},  {"state", StateName(job)},
          {"stage", job.stage()}, {"progress", job.progress()}, {"error", job.error()}};
}

}  // namespace

StatusOr<std::string> ViewerState(const WebSite& site, const std::string& grpc_address, Hubs& hubs,
                                  const DataDirectory& directory, const JobQueue& jobs) {
  constexpr std::size_t kEndedJobsShown = 5;
  Json state = {
      {"server", grpc_address}, {"genomes", Json::array()}, {"models", Json::array()}, {"jobs", Json::array()}};
  ASSIGN_OR_RETURN(const v1::GetLinksResponse links, site.Links(directory));
  ASSIGN_OR_RETURN(const auto genomes, directory.List(v1::RESOURCE_KIND_GENOME));
  for (const v1::Resource& genome : genomes) {
    if (const auto listing = hubs.List(genome.name()); listing.ok())
      state["genomes"].push_back(DescribeGenome(genome, *listing, links));
  }
  ASSIGN_OR_RETURN(const auto models, directory.List(v1::RESOURCE_KIND_MODEL));
  for (const v1::Resource& model : models) state["models"].push_back(DescribeModel(model));
  ASSIGN_OR_RETURN(const std::vector<v1::Job> all_jobs, jobs.List());
  std::size_t ended = 0;
  for (const v1::Job& job : all_jobs | std::views::reverse) {
    if (!HasEnded(job) || ++ended <= kEndedJobsShown) state["jobs"].push_back(DescribeJob(job));
  }
  return Dump(state);
}

StatusOr<std::string> SurveyState(const LiveTrack& track) {
  const ContigList& contigs = track.windows->contigs();
  const auto place = [&](Locus locus) {
    return Json{{"contig", contigs[locus.contig].name}, {"start", locus.span.start}, {"end", locus.span.end}};
  };
  track.survey->Want();
  Json state = {{"progress", track.survey->progress()},
                {"firstPeak", track.first_peak ? place(*track.first_peak) : Json()},
                {"predictions", nullptr}};
  ASSIGN_OR_RETURN(const auto predictions, track.survey->Predictions());
  if (predictions == nullptr) return Dump(state);
  Json best = Json::array();
  for (const Prediction& prediction : predictions->best) {
    best.push_back(place(prediction.locus));
    best.back()["score"] = prediction.best_score;
  }
  state["predictions"] = {{"count", predictions->count}, {"cutoff", predictions->cutoff}, {"best", best}};
  return Dump(state);
}

std::string ContigAliases(const std::string& genome, const ContigList& contigs) {
  const HubAssembly assembly(genome, contigs);
  std::string table = "#genome\thub\tother\n";
  for (const Contig& contig : contigs) {
    // The third column lets users type either spelling.
    const std::string other = contig.name.starts_with("chr") ? contig.name.substr(3) : "chr" + contig.name;
    const StatusOr<std::int32_t> found = contigs.Find(other);
    table += fmt::format("{}\t{}\t{}\n", contig.name, assembly.NameOf(contig),
                         found.ok() && contigs[*found].name == contig.name ? other : contig.name);
  }
  return table;
}

}  // namespace cistream
