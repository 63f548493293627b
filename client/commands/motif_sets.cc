// `motifs discover`, `enrich`, `modules` and `spacing`, which compare positives with negatives.

#include "analysis/motif_messages.h"
#include "commands/commands.h"
#include "commands/example_options.h"
#include "commands/motif_options.h"
#include "input.h"
#include "job_call.h"

namespace cistream {
namespace {

using Analysis = v1::CompareSetsRequest::AnalysisCase;

class CompareSetsCommand {
 public:
  explicit CompareSetsCommand(Analysis analysis) : analysis_(analysis) {}

  void Declare(Arguments& arguments) {
    if (analysis_ == Analysis::kDiscover) {
      arguments.Text("INPUT", examples_.positives, kPositivesHelp);
    } else {
      motifs_.Declare(arguments, "MOTIFS", "INPUT", kPositivesHelp);
      DeclareSiteSettings(arguments, request_.mutable_sites());
    }
    examples_.Declare(arguments, kCentredByDefault);
    arguments.Text("--negatives", examples_.negatives, kNegativesHelp);
    arguments.Flag("--unmatched", unmatched_,
                   "Compare the sets as they are, without matching length and GC or dropping what they share");
    arguments.Text("-o,--output", output_, kOutputHelp);
    DeclareOwn(arguments);
  }

  Status Run(Session& session) {
    if (analysis_ != Analysis::kDiscover) {
      ASSIGN_OR_RETURN(examples_.positives, motifs_.Resolve(session, !request_.enrich().has_word_length()));
    }
    RETURN_IF_ERROR(CheckDistinct({output_}, {examples_.positives, examples_.negatives, examples_.exclude,
                                              examples_.genome, motifs_.path(), model_}));
    request_.set_unmatched(unmatched_);
    if (positions_) request_.mutable_spacing()->set_positions(true);
    if (!model_.empty()) request_.mutable_discover()->set_model(session.NameOf(model_));
    if (analysis_ == Analysis::kDiscover) return Discover(session);
    ASSIGN_OR_RETURN(Table table, Table::Open(output_, session.Style(TableStyle::kWithHeader), RowType()));
    RETURN_IF_ERROR(Call(session, [&](const v1::CompareSetsResponse& response) -> Status {
      RETURN_IF_ERROR(table.WriteMessages(response.enrichments()));
      RETURN_IF_ERROR(table.WriteMessages(response.modules()));
      RETURN_IF_ERROR(table.WriteMessages(response.spacings()));
      return table.WriteMessages(response.positions());
    }));
    return table.Commit();
  }

 private:
  void DeclareOwn(Arguments& arguments) {
    if (analysis_ == Analysis::kDiscover) {
      v1::Discover* const discover = request_.mutable_discover();
      arguments.Whole(
          "--count", [=](int n) { discover->set_count(n); },
          "Find this many, significant or not (default: the significant ones, up to 20)");
      arguments.Whole("--min-width", [=](int n) { discover->set_min_width(n); }, "Default: 6");
      arguments.Whole("--max-width", [=](int n) { discover->set_max_width(n); }, "Default: 20");
      arguments.Text("--model", model_, "Also start from the top words of this model");
    } else if (analysis_ == Analysis::kEnrich) {
      arguments.Whole(
          "--words", [enrich = request_.mutable_enrich()](int n) { enrich->set_word_length(n); },
          "Test all words of this length, in place of MOTIFS");
    } else if (analysis_ == Analysis::kModules) {
      arguments.Whole(
          "--count", [modules = request_.mutable_modules()](int n) { modules->set_count(n); },
          "Pairs, and triples, to print (default: 10)");
    } else {
      request_.mutable_spacing();
      arguments.Flag("--positions", positions_,
                     "Compare where each motif's best sites lie instead, by tenths of the sequences");
    }
  }

  [[nodiscard]] const google::protobuf::Descriptor& RowType() const {
    if (analysis_ == Analysis::kSpacing)
      return positions_ ? *v1::PositionRow::descriptor() : *v1::SpacingRow::descriptor();
    return analysis_ == Analysis::kEnrich ? *v1::EnrichmentRow::descriptor() : *v1::ModuleRow::descriptor();
  }

  Status Call(Session& session, const std::function<Status(const v1::CompareSetsResponse&)>& receive) {
    RETURN_IF_ERROR(examples_.Open(session, request_));
    JobFollower follower(session);
    return session.Exchange(
        &MotifStub::CompareSets,
        [&](const Send<v1::CompareSetsRequest>& send) -> Status {
          RETURN_IF_ERROR(send(request_));
          RETURN_IF_ERROR(motifs_.SendAs(&v1::CompareSetsRequest::mutable_motifs, send));
          return examples_.SendRecords(send);
        },
        [&](const v1::CompareSetsResponse& response) {
          if (response.has_job()) follower.Show(response.job());
          return receive(response);
        });
  }

  Status Discover(Session& session) {
    ASSIGN_OR_RETURN(Output output, Output::Open(output_));
    v1::FoundMotifs found;
    RETURN_IF_ERROR(Call(session, [&](const v1::CompareSetsResponse& response) {
      found.mutable_motifs()->MergeFrom(response.motifs());
      return Ok();
    }));
    std::vector<Motif> motifs;
    std::vector<double> evalues;
    for (const v1::FoundMotif& motif : found.motifs()) {
      ASSIGN_OR_RETURN(motifs.emplace_back(), FromMessage(motif.motif()));
      evalues.push_back(motif.evalue());
    }
    RETURN_IF_ERROR(output.Write(session.options().json ? FormatSummary(found, true) : EncodeMeme(motifs, evalues)));
    return output.Commit();
  }

  Analysis analysis_;
  v1::CompareSetsRequest request_;
  MotifArgument motifs_;
  ExampleOptions examples_;
  std::string output_;
  std::string model_;
  bool unmatched_ = false;
  bool positions_ = false;
};

}  // namespace

void AddMotifSetCommands(Arguments& motifs) {
  motifs.Add("discover", "Find motifs that tell positives from negatives",
             "Prints MEME format, best first. Each E-value comes from a quarter of the sequences that the search never "
             "saw.\n\n"
             "Example:\n  cistream motifs discover peaks.narrowPeak --genome hg19.2bit -o liver.meme",
             CompareSetsCommand(Analysis::kDiscover));
  motifs.Add("enrich", "Test each motif for a difference between two sets",
             "Prints a row per motif, by p-value: motif, name, direction (up in the positives, or down), the sequences "
             "with a site\n"
             "and all of each class, fold, pvalue (Fisher's), qvalue, error (balanced, at the best threshold), that "
             "threshold\n"
             "in bits, and group (the most significant motif of its kind).\n\n"
             "Example:\n  cistream motifs enrich jaspar.meme forebrain.bed --negatives limb.bed --genome mm9.2bit",
             CompareSetsCommand(Analysis::kEnrich));
  motifs.Add("modules", "Find the pairs and triples of motifs that best mark the positives",
             "Prints size, motifs, names, thresholds (bits), error, and from a held-out quarter held_out_error, pvalue "
             "and qvalue.\n"
             "For clusters of sites, see `motifs clusters`.\n\n"
             "Example:\n  cistream motifs modules jaspar.meme peaks.narrowPeak --genome hg19.2bit",
             CompareSetsCommand(Analysis::kModules));
  motifs.Add(
      "spacing", "Compare the distances between sites in positives and negatives",
      "Prints a row per pair: first, second, the sequences of each class that have both, the medians of their least\n"
      "distance in bases, and the Kolmogorov-Smirnov statistic, pvalue and qvalue.\n\n"
      "Example:\n  cistream motifs spacing AATTAG,CAGCTG forebrain.fa --negatives random.fa",
      CompareSetsCommand(Analysis::kSpacing));
}

}  // namespace cistream
