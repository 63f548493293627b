#include "analysis/record_set.h"
#include "cistream/v1/scoring.grpc.pb.h"
#include "commands/commands.h"
#include "input.h"
#include "session.h"

namespace cistream {
namespace {

class ScoreCommand {
 public:
  void Declare(Arguments& arguments) {
    arguments.Text("MODEL", model_, kModelHelp);
    arguments.Text("INPUT", input_, "Sequences or regions, each scored whole");
    arguments.Text("--genome", genome_, kGenomeHelp);
    arguments.Flag("--skip-invalid", skip_invalid_, kSkipHelp);
    arguments.Text("-o,--output", output_, kOutputHelp);
  }

  Status Run(Session& session) {
    RETURN_IF_ERROR(CheckDistinct({output_}, {model_, input_, genome_}));
    v1::StreamScoresRequest request;
    request.mutable_batch()->add_models(session.NameOf(model_));
    request.mutable_batch()->set_genome(session.NameOf(genome_));
    ASSIGN_OR_RETURN(Input input, Input::Open(input_));
    ASSIGN_OR_RETURN(Table table,
                     Table::Open(output_, session.Style(TableStyle::kWithHeader), {"name", "score", "percentile"}));
    RETURN_IF_ERROR(session.Exchange(
        &v1::ScoringService::Stub::StreamScores,
        [&](const Send<v1::StreamScoresRequest>& send) -> Status {
          RETURN_IF_ERROR(send(request));  // so that the model loads while the input is read
          return input.Read([&](v1::Records& batch) {
            request.mutable_batch()->mutable_input()->Swap(&batch);
            return send(request);
          });
        },
        [&](const v1::StreamScoresResponse& response) { return Print(response.batch(), table); }));
    if (skipped_ > 0) session.console().Warn(fmt::format("skipped {} invalid records", skipped_));
    return table.Commit();
  }

 private:
  Status Print(const v1::ScoreResponse& batch, Table& table) {
    for (const v1::RecordError& error : batch.errors()) {
      RETURN_IF_ERROR(SkipOrFail({static_cast<StatusCode>(error.code()), error.message()}, skip_invalid_));
    }
    skipped_ += batch.errors_size();
    auto error = batch.errors().begin();
    for (int i = 0; i < batch.names_size(); ++i) {
      if (error != batch.errors().end() && static_cast<int>(error->index()) == i) {
        ++error;
      } else {
        table.AddRow(batch.names(i), batch.results(0).scores(i), batch.results(0).percentiles(i));
      }
    }
    return table.Flush();
  }

  std::string model_;
  std::string input_;
  std::string genome_;
  std::string output_;
  bool skip_invalid_ = false;
  std::int64_t skipped_ = 0;
};

}  // namespace

void AddScoreCommand(Arguments& program) {
  program.Add<ScoreCommand>("score", "Score sequences or regions",
                            "Prints a row per record, in the input's order:\n"
                            "  name        FASTA's first word, BED's fourth column, or chrom:start-end (from 0)\n"
                            "  score       higher is more like the positives; NA if too short or over half unknown\n"
                            "  percentile  0 to 100, among the model's held-out negatives; NA if it has none\n"
                            "Scores of different models do not compare; percentiles do.\n\n"
                            "Example:\n  cistream score liver.cism chr20:1,000,001-1,000,300 --genome hg19.2bit");
}

}  // namespace cistream
