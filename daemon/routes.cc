#include "routes.h"

#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "guard.h"
#include "viewer/assets.h"
#include "viewer/viewer_data.h"

namespace cistream {
namespace {

constexpr std::string_view kViewerFolder = "_viewer";  // which no genome can be named

// UCSC's cache goes by the date and the size. A file's URL changes with its content, so one date serves for all.
constexpr std::time_t kFixedDate = 1'700'000'000;

// igv.js has addresses of its own to turn to, and this keeps it from them.
constexpr const char* kViewerPolicy =
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; connect-src 'self' data: blob:; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

Status NoSuchPath() { return Error(StatusCode::kNotFound, "not found"); }

HttpReply FileReply(std::string_view route, const std::shared_ptr<const HubFile>& file) {
  return {.route = route,
          .content_type = "application/octet-stream",
          .modified = kFixedDate,
          .size = file->size(),
          .read = [file](ByteRange range) { return file->Read(range.start, range.end); }};
}

HttpReply WithType(std::string_view content_type, HttpReply reply) {
  reply.content_type = content_type;
  return reply;
}

}  // namespace

HttpReply Routes::operator()(std::string_view path) const {
  if (path == "/healthz")
    return is_serving() ? HttpReply::Text(200, "healthz", "ok\n") : HttpReply::Text(503, "healthz", "not serving\n");
  if (path == "/metrics")
    return WithType("text/plain; version=0.0.4; charset=utf-8", HttpReply::Text(200, "metrics", metrics()));
  if (path == "/")
    return HttpReply::Text(404, "unknown", "This is cistreamd. `cistream hub` prints the address of its viewer.\n");
  // Of the characters in names, only '+' is ever escaped.
  const std::vector<std::string> parts =
      absl::StrSplit(absl::StrReplaceAll(std::string(path), {{"%2B", "+"}, {"%2b", "+"}}), '/');
  const StatusOr<HttpReply> reply =
      parts.size() >= 3 && parts[0].empty() ? Answer(Parts(parts).subspan(1)) : NoSuchPath();
  if (reply.ok()) return *reply;
  if (absl::IsNotFound(reply.status()) || absl::IsInvalidArgument(reply.status()))
    return HttpReply::Text(404, "unknown", "not found\n");
  LogEvent("hub fault", MessageOf(reply.status()));
  return HttpReply::Text(500, "hub", "the daemon's log has the cause\n");
}

StatusOr<HttpReply> Routes::Answer(Parts parts) const {
  const bool knows_secret = IsSecret(parts[0], site.secret);
  if (!knows_secret && (parts[0] != WebSite::kPublic || !site.Publishes(parts[1]))) return NoSuchPath();
  if (knows_secret && (parts.size() == 2 || parts[1] == kViewerFolder)) {
    ASSIGN_OR_RETURN(HttpReply reply, AnswerViewer(parts.subspan(1)));
    reply.headers = {{"Content-Security-Policy", kViewerPolicy}, {"Referrer-Policy", "no-referrer"}};
    return reply;
  }
  ASSIGN_OR_RETURN(HttpReply reply, AnswerHub(parts.subspan(1)));
  reply.headers = {{"Access-Control-Allow-Origin", "*"},
                   {"Access-Control-Expose-Headers", "Content-Range, Content-Length, Accept-Ranges"}};
  return reply;
}

StatusOr<HttpReply> Routes::AnswerHub(Parts parts) const {
  if (parts.size() == 2 && parts[1] == "hub.txt") {
    ASSIGN_OR_RETURN(std::string text, hubs.HubText(parts[0]));
    return HttpReply::Text(200, "hub", std::move(text));
  }
  if (parts.size() != 3) return NoSuchPath();
  ASSIGN_OR_RETURN(const auto file, hubs.File(parts[0], parts[1], parts[2]));
  return FileReply("track", file);
}

// Beside the page's own files: state.json; _viewer/GENOME/aliases.txt; and _viewer/GENOME/VERSION/MODEL/ with
// survey.json, predictions.bb and peaks.bb.
StatusOr<HttpReply> Routes::AnswerViewer(Parts parts) const {
  const auto json = [](StatusOr<std::string> text) -> StatusOr<HttpReply> {
    RETURN_IF_ERROR(text.status());
    return WithType("application/json", HttpReply::Text(200, "viewer", *std::move(text)));
  };
  if (parts.size() == 1) {
    if (parts[0] == "state.json") return json(ViewerState(site, grpc_address, hubs, catalog.directory(), jobs));
    const std::optional<ViewerAsset> asset = FindViewerAsset(parts[0].empty() ? "index.html" : parts[0]);
    if (!asset) return NoSuchPath();
    HttpReply reply = WithType(asset->content_type, FileReply("viewer", ServeBytes({asset->content, nullptr})));
    reply.modified = 0;
    return reply;
  }
  if (parts.size() == 3 && parts[2] == "aliases.txt") {
    ASSIGN_OR_RETURN(const Versioned<Genome> genome, catalog.GetGenome(parts[1], Task()));
    return HttpReply::Text(200, "viewer", ContigAliases(parts[1], genome.item->contigs()));
  }
  if (parts.size() != 5) return NoSuchPath();
  ASSIGN_OR_RETURN(const auto live, hubs.Live(parts[1], parts[2], parts[3]));
  if (parts[4] == "survey.json") return json(SurveyState(*live));
  if (parts[4] == "peaks.bb") return FileReply("viewer", ServeBytes(live->peaks_file));
  ASSIGN_OR_RETURN(const auto predictions, live->survey->Predictions());
  if (parts[4] != "predictions.bb" || predictions == nullptr) return NoSuchPath();
  return FileReply("viewer", ServeBytes(predictions->big_bed));
}

}  // namespace cistream
