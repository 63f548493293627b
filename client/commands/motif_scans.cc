// `motifs scan`, `clusters`, `affinity` and `match`.

#include "base/text.h"
#include "commands/commands.h"
#include "commands/motif_options.h"
#include "input.h"

namespace cistream {
namespace {

// What the commands that apply motifs to an INPUT share.
class AppliedMotifs {
 public:
  void Declare(Arguments& arguments) {
    motifs_.Declare(arguments, "MOTIFS", "INPUT", "Sequences or regions");
    arguments.Text("--genome", genome_, kGenomeHelp);
    arguments.Flag("--skip-invalid", skip_invalid_, kSkipHelp);
    arguments.Text("-o,--output", output, kOutputHelp);
  }

  template <typename Request, typename Response, typename Receive>
  Status Call(Session& session,
              std::unique_ptr<grpc::ClientReaderWriter<Request, Response>> (MotifStub::*method)(grpc::ClientContext*),
              Request first, const Receive& receive) {
    ASSIGN_OR_RETURN(const std::string path, motifs_.Resolve(session));
    RETURN_IF_ERROR(CheckDistinct({output}, {motifs_.path(), path, genome_}));
    ASSIGN_OR_RETURN(Input input, Input::Open(path));
    first.set_genome(session.NameOf(genome_));
    first.set_skip_invalid(skip_invalid_);
    return session.Exchange(
        method,
        [&](const Send<Request>& send) -> Status {
          RETURN_IF_ERROR(send(first));
          RETURN_IF_ERROR(motifs_.SendAs(&Request::mutable_motifs, send));
          return input.SendAs(&Request::mutable_input, send);
        },
        [&](const Response& response) {
          session.console().WarnOfAll(response);
          return receive(response);
        });
  }

  std::string output;

 private:
  MotifArgument motifs_;
  std::string genome_;
  bool skip_invalid_ = false;
};

class ScanMotifsCommand {
 public:
  void Declare(Arguments& arguments) {
    applied_.Declare(arguments);
    DeclareSiteSettings(arguments, request_.mutable_sites());
    arguments.Text("--bigbed", big_bed_, "Write the sites of regions as bigBed instead");
    arguments.Text("--name", name_, "With --server: keep that bigBed as a track of this name, in the genome's hub");
    arguments.Flag("--summary", summary_,
                   "Print name, chrom, start, end, motif, count and best (score) for each record and motif instead");
    arguments.Whole(
        "--window", [this](int n) { request_.mutable_summary()->set_window(n); },
        "The same for each window of each record");
    arguments.Whole(
        "--step", [this](int n) { request_.mutable_summary()->set_step(n); },
        "Bases between windows (default: the window)");
  }

  Status Run(Session& session) {
    if (summary_) request_.mutable_summary();
    if (!big_bed_.empty() || !name_.empty()) {
      return request_.has_summary() || !applied_.output.empty()
                 ? BadInput("a bigBed comes instead of a table; ask for one of them")
                 : WriteTrack(session);
    }
    const std::vector<std::string> site_columns = {"chrom", "start", "end", "motif", "score", "strand", "pvalue"};
    const std::vector<std::string> summary_columns = {"name", "chrom", "start", "end", "motif", "count", "best"};
    ASSIGN_OR_RETURN(Table table, Table::Open(applied_.output, session.Style(TableStyle::kWithHeader),
                                              request_.has_summary() ? summary_columns : site_columns));
    RETURN_IF_ERROR(applied_.Call(session, &MotifStub::ScanMotifs, request_,
                                  [&](const v1::ScanMotifsResponse& response) { return Print(response, table); }));
    return table.Commit();
  }

 private:
  Status Print(const v1::ScanMotifsResponse& response, Table& table) {
    labels_.insert(labels_.end(), response.motifs().begin(), response.motifs().end());
    for (const v1::Sites& sites : response.sites()) {
      for (int i = 0; i < sites.starts_size(); ++i) {
        const v1::MotifLabel& motif = labels_.at(sites.motifs(i));
        table.AddRow(sites.chrom(), sites.starts(i), sites.starts(i) + motif.width(), motif.id(), sites.scores(i),
                     sites.reverse(i) ? "-" : "+", sites.pvalues(i));
      }
    }
    for (const v1::SiteSummaries& row : response.summaries()) {
      for (int i = 0; i < row.counts_size(); ++i) {
        table.AddRow(row.name(), row.chrom(), row.start(), row.end(), labels_.at(i).id(), std::int64_t{row.counts(i)},
                     row.best_scores(i));
      }
    }
    return table.Flush();
  }

  Status WriteTrack(Session& session) {
    v1::TrackMotifsRequest first;
    *first.mutable_sites() = request_.sites();
    first.set_name(ValidUtf8(name_));
    first.set_send(!big_bed_.empty());
    ASSIGN_OR_RETURN(Output output, Output::Open(applied_.output = big_bed_));
    RETURN_IF_ERROR(
        applied_.Call(session, &MotifStub::TrackMotifs, first,
                      [&](const v1::TrackMotifsResponse& response) { return output.Write(response.data()); }));
    return output.Commit();
  }

  AppliedMotifs applied_;
  v1::ScanMotifsRequest request_;
  std::vector<v1::MotifLabel> labels_;
  std::string big_bed_;
  std::string name_;
  bool summary_ = false;
};

class ClustersCommand {
 public:
  void Declare(Arguments& arguments) {
    v1::ClusterSettings* const clusters = request_.mutable_clusters();
    applied_.Declare(arguments);
    DeclareSiteSettings(arguments, request_.mutable_sites());
    arguments.Whole("--sites", [=](int n) { clusters->set_sites(n); }, "Sites that make a cluster (default: 3)");
    arguments.Whole(
        "--window", [=](int n) { clusters->set_window(n); }, "Bases that they must lie within (default: 100)");
  }

  Status Run(Session& session) {
    ASSIGN_OR_RETURN(Table table, Table::Open(applied_.output, session.Style(TableStyle::kWithHeader),
                                              *v1::SiteCluster::descriptor()));
    RETURN_IF_ERROR(applied_.Call(
        session, &MotifStub::ScanMotifs, request_,
        [&](const v1::ScanMotifsResponse& response) { return table.WriteMessages(response.clusters()); }));
    return table.Commit();
  }

 private:
  AppliedMotifs applied_;
  v1::ScanMotifsRequest request_;
};

class AffinityCommand {
 public:
  void Declare(Arguments& arguments) {
    applied_.Declare(arguments);
    arguments.Number(
        "--gc", [this](double x) { request_.mutable_sites()->set_gc(x); }, "The background's GC share (default: 0.5)");
  }

  Status Run(Session& session) {
    std::optional<Table> table;
    RETURN_IF_ERROR(applied_.Call(
        session, &MotifStub::ComputeAffinities, request_, [&](const v1::ComputeAffinitiesResponse& response) -> Status {
          if (!table) {
            std::vector<std::string> columns = {"name"};
            for (const v1::MotifLabel& motif : response.motifs()) columns.push_back(motif.id());
            ASSIGN_OR_RETURN(table, Table::Open(applied_.output, session.Style(TableStyle::kWithHeader), columns));
          }
          std::span<const float> values(response.affinities().data(), response.affinities_size());
          for (const std::string& name : response.names()) {
            table->AddRow(name, values.first(response.affinities_size() / response.names_size()));
            values = values.subspan(response.affinities_size() / response.names_size());
          }
          return table->Flush();
        }));
    return table.value().Commit();
  }

 private:
  AppliedMotifs applied_;
  v1::ComputeAffinitiesRequest request_;
};

class MatchCommand {
 public:
  void Declare(Arguments& arguments) {
    targets_.Declare(arguments, "LIBRARY", "QUERY", "A file of motifs or words, or words joined by commas", true);
    arguments.Whole("--top", [this](int n) { request_.set_top(n); }, "Matches per query (default: 5)");
    arguments.Text("-o,--output", output_, kOutputHelp);
  }

  Status Run(Session& session) {
    ASSIGN_OR_RETURN(const std::string query, targets_.Resolve(session));
    RETURN_IF_ERROR(CheckDistinct({output_}, {query, targets_.path()}));
    MotifArgument queries;
    RETURN_IF_ERROR(queries.Read(query, session));
    ASSIGN_OR_RETURN(Table table,
                     Table::Open(output_, session.Style(TableStyle::kWithHeader), *v1::MatchRow::descriptor()));
    RETURN_IF_ERROR(session.Exchange(
        &MotifStub::MatchMotifs,
        [&](const Send<v1::MatchMotifsRequest>& send) -> Status {
          RETURN_IF_ERROR(send(request_));
          RETURN_IF_ERROR(queries.SendAs(&v1::MatchMotifsRequest::mutable_queries, send));
          return targets_.SendAs(&v1::MatchMotifsRequest::mutable_targets, send);
        },
        [&](const v1::MatchMotifsResponse& response) { return table.WriteMessages(response.rows()); }));
    return table.Commit();
  }

 private:
  MotifArgument targets_;
  v1::MatchMotifsRequest request_;
  std::string output_;
};

}  // namespace

void AddMotifScanCommands(Arguments& motifs) {
  motifs.Add<ScanMotifsCommand>(
      "scan", "Find the sites of motifs on both strands",
      "Prints a row per site: chrom (a contig, or a sequence's name), start and end (from 0, on the forward\n"
      "strand), motif, score (log2 odds), strand and pvalue.\n\n"
      "Example:\n  cistream motifs scan jaspar.meme peaks.bed --genome hg19.2bit");
  motifs.Add<ClustersCommand>("clusters", "Find stretches that are dense in sites",
                              "Prints chrom, start, end, sites (that do not overlap) and motifs.\n\n"
                              "Example:\n  cistream motifs clusters liver.meme chr20 --genome hg19.2bit --sites 4");
  motifs.Add<AffinityCommand>("affinity", "Compute TRAP affinities",
                              "Prints name, and for each motif the expected number of bound molecules.\n\n"
                              "Example:\n  cistream motifs affinity jaspar.meme enhancers.fa");
  motifs.Add<MatchCommand>(
      "match", "Find the known motifs that words or motifs resemble",
      "Prints each query's best matches: query, target, target_name, qvalue (over the library), pvalue, offset\n"
      "(of the query on the target), strand and overlap.\n\n"
      "Example:\n  cistream words liver.cism --top 10 | cistream motifs match - jaspar.meme");
}

}  // namespace cistream
