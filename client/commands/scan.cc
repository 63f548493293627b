#include <cmath>

#include "absl/strings/ascii.h"
#include "base/text.h"
#include "cistream/v1/scoring.grpc.pb.h"
#include "commands/commands.h"
#include "hub_folder.h"
#include "input.h"
#include "job_call.h"

namespace cistream {
namespace {

// A file's name without its extensions, made fit to name a track.
std::string NameFromPath(const std::string& path) {
  std::string name = std::filesystem::path(path).filename().string().substr(0, 60);
  name = name.substr(0, name.find('.'));
  std::ranges::replace_if(name, [](char letter) { return !absl::ascii_isalnum(letter) && letter != '-'; }, '_');
  return name.empty() || !absl::ascii_isalnum(name[0]) ? "x" + name : name;
}

class ScanCommand {
 public:
  void Declare(Arguments& arguments) {
    v1::TrackSettings* const track = request_.mutable_settings();
    v1::Cutoff* const cutoff = request_.mutable_cutoff();
    arguments.Text("MODEL", model_, kModelHelp);
    arguments.Text("--genome", genome_, kGenomeHelp);
    arguments.Text("--region", regions_, "An INPUT of regions: scan only the windows drawn there");
    arguments.Whole(
        "--window", [=](int n) { track->set_window(n); }, "Bases per window (default: the positives' median length)");
    arguments.Whole("--step", [=](int n) { track->set_step(n); }, "Bases between windows (default: 50)");
    arguments.Text("--bigwig", big_wig_, "Write window scores as bigWig");
    arguments.Text("-o,--output,--bedgraph", bed_graph_, "Write window scores as bedGraph");
    arguments.Text("--bigbed", big_bed_, "Write predictions as bigBed");
    arguments.Text("--bed", bed_, "Write predictions as BED");
    arguments.Text("--hub", hub_, "Write both as a static track hub in this folder, for any web server");
    arguments.Text("--assembly", assembly_,
                   "With --hub: UCSC's name for the genome, such as hg38 (default: the genome's own name)");
    arguments.Number(
        "--top-percent", [=](double x) { cutoff->set_top_percent(x); },
        "Predict this top share of the genome's windows (default: 0.5)");
    arguments.Number(
        "--recall", [=](double x) { cutoff->set_recall(x); }, "Or cut where this share of held-out positives passes");
    arguments.Number(
        "--fpr", [=](double x) { cutoff->set_fpr(x); }, "Or where this share of held-out negatives passes");
    arguments.Number("--min-score", [=](double x) { cutoff->set_min_score(x); }, "Or at this score");
    arguments.Exclusive({"--top-percent", "--recall", "--fpr", "--min-score"});
    arguments.Number(
        "--background-ratio", [=](double x) { cutoff->set_background_ratio(x); },
        "For the false discovery rate: inactive regions per active one (default: 100)");
    arguments.Number(
        "--max-repeat", [=](double x) { track->set_max_repeat(x); },
        "Drop windows with this share or more in lower case, such as 0.7");
    arguments.Text("--exclude", exclude_, "Drop windows that overlap these regions, such as the training peaks");
    arguments.Flag("--skip-invalid", skip_invalid_, kSkipHelp);
    DeclareDelivery(arguments, *request_.mutable_delivery()->mutable_name(), detach_,
                    "the tracks NAME and NAME.predictions");
  }

  Status Run(Session& session) {
    RETURN_IF_ERROR(CheckDistinct({big_wig_, bed_graph_, big_bed_, bed_}, {model_, genome_, regions_, exclude_}));
    v1::Delivery& delivery = *request_.mutable_delivery();
    const bool predicts = !big_bed_.empty() || !bed_.empty() || !hub_.empty() || !delivery.name().empty();
    if (hub_.empty() && !assembly_.empty()) return BadInput("--assembly is for --hub");
    const bool is_job = predicts || detach_ || !big_wig_.empty();
    if (!predicts && request_.cutoff().ByteSizeLong() > 0)
      return BadInput("a cutoff is for predictions; add --bed or --bigbed");
    if (detach_ && !bed_graph_.empty()) return BadInput("a detached job cannot write bedGraph");
    delivery.set_detach(detach_);
    request_.mutable_settings()->set_model(session.NameOf(model_));
    request_.mutable_settings()->set_genome(session.NameOf(genome_));
    request_.mutable_settings()->set_skip_invalid(skip_invalid_);
    RETURN_IF_ERROR(ReadRegions());

    JobFollower follower(session);
    RETURN_IF_ERROR(follower.Expect(v1::FILE_KIND_BIG_WIG, big_wig_, delivery));
    RETURN_IF_ERROR(follower.Expect(v1::FILE_KIND_BIG_BED, big_bed_, delivery));
    RETURN_IF_ERROR(follower.Expect(v1::FILE_KIND_BED, bed_, delivery));
    std::optional<HubFolder> hub;
    if (!hub_.empty()) {
      ASSIGN_OR_RETURN(hub, HubFolder::Open(hub_));
      const std::string own_genome = session.is_remote() ? genome_ : NameFromPath(genome_);
      request_.mutable_hub()->set_assembly(ValidUtf8(assembly_.empty() ? own_genome : assembly_));
      request_.mutable_hub()->set_name(session.is_remote() ? ValidUtf8(model_) : NameFromPath(model_));
    }
    const TableStyle style = is_job ? TableStyle::kBare : session.Style(TableStyle::kBare);
    ASSIGN_OR_RETURN(Table bed_graph, Table::Open(bed_graph_, style, {"chrom", "start", "end", "score"}));
    if (is_job) {
      RETURN_IF_ERROR(session.Exchange(
          &v1::JobService::Stub::Scan, [&](const Send<v1::ScanRequest>& send) { return SendRequests(request_, send); },
          [&](const v1::ScanResponse& response) {
            return hub && !response.file().hub_file().empty() ? hub->Receive(response.file())
                                                              : follower.Receive(response);
          }));
    }
    if (!is_job || !bed_graph_.empty()) RETURN_IF_ERROR(WriteBedGraph(session, bed_graph));
    if (hub) RETURN_IF_ERROR(hub->Commit());
    return is_job ? follower.Finish(detach_, bed_graph_ == "-") : Ok();
  }

 private:
  // They are held, because a scan with both kinds of output sends them twice.
  Status ReadRegions() {
    const auto keep_in = [](std::vector<v1::Records>& batches) {
      return [&batches](v1::Records& batch) {
        batches.push_back(std::move(batch));
        return Ok();
      };
    };
    ASSIGN_OR_RETURN(Input regions, Input::Open(regions_));
    ASSIGN_OR_RETURN(Input exclude, Input::Open(exclude_, true));
    RETURN_IF_ERROR(regions.Read(keep_in(region_batches_)));
    return exclude.Read(keep_in(exclude_batches_));
  }

  template <typename Request>
  Status SendRequests(const Request& first, const Send<Request>& send) const {
    RETURN_IF_ERROR(send(first));
    for (const auto* const batches : {&region_batches_, &exclude_batches_}) {
      for (const v1::Records& batch : *batches) {
        Request request;
        *(batches == &region_batches_ ? request.mutable_regions() : request.mutable_exclude()) = batch;
        RETURN_IF_ERROR(send(request));
      }
    }
    return Ok();
  }

  Status WriteBedGraph(Session& session, Table& table) const {
    v1::StreamTrackRequest first;
    *first.mutable_settings() = request_.settings();
    RETURN_IF_ERROR(session.Exchange(
        &v1::ScoringService::Stub::StreamTrack,
        [&](const Send<v1::StreamTrackRequest>& send) { return SendRequests(first, send); },
        [&](const v1::StreamTrackResponse& piece) {
          session.console().WarnOfAll(piece);
          std::int64_t start = piece.start();
          for (const float value : piece.values()) {
            if (!std::isnan(value)) table.AddRow(piece.contig(), start, start + piece.step(), value);
            start += piece.step();
          }
          return table.Flush();
        }));
    return table.Commit();
  }

  v1::ScanRequest request_;
  std::string model_;
  std::string genome_;
  std::string regions_;
  std::string exclude_;
  std::vector<v1::Records> region_batches_;
  std::vector<v1::Records> exclude_batches_;
  std::string big_wig_;
  std::string bed_graph_;
  std::string big_bed_;
  std::string bed_;
  std::string hub_;
  std::string assembly_;
  bool skip_invalid_ = false;
  bool detach_ = false;
};

}  // namespace

void AddScanCommand(Arguments& program) {
  program.Add<ScanCommand>(
      "scan", "Score a genome in windows, and predict regions",
      "With no output option, prints bedGraph: chrom, start, end and the score of the window centred there.\n"
      "Predictions are the windows that reach the cutoff, merged, in narrowPeak's columns: the seventh is\n"
      "the best window's score and the tenth its middle. With files, prints `key` and `value`: the cutoff,\n"
      "the bases covered, and the recall and false discovery rate (fdr) that held-out scores suggest.\n\n"
      "Example:\n  cistream scan liver.cism --genome hg19.2bit --bigwig liver.bw --bigbed liver.bb");
}

}  // namespace cistream
