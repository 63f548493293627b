#include "cistream/v1/scoring.grpc.pb.h"
#include "commands/commands.h"
#include "input.h"
#include "session.h"

namespace cistream {
namespace {

class EvaluateCommand {
 public:
  void Declare(Arguments& arguments) {
    arguments.Text("MODEL", model_, kModelHelp);
    arguments.Text("POSITIVES", positives_, "An INPUT");
    arguments.Text("NEGATIVES", negatives_, "An INPUT");
    arguments.Text("--genome", genome_, kGenomeHelp);
    arguments.Flag("--skip-invalid", skip_invalid_, kSkipHelp);
    arguments.Text("-o,--output", output_, kOutputHelp);
  }

  Status Run(Session& session) {
    RETURN_IF_ERROR(CheckDistinct({output_}, {model_, positives_, negatives_, genome_}));
    v1::EvaluateRequest first;
    first.set_model(session.NameOf(model_));
    first.set_genome(session.NameOf(genome_));
    first.set_skip_invalid(skip_invalid_);
    ASSIGN_OR_RETURN(Input positives, Input::Open(positives_));
    ASSIGN_OR_RETURN(Input negatives, Input::Open(negatives_));
    const auto produce = [&](const Send<v1::EvaluateRequest>& send) -> Status {
      RETURN_IF_ERROR(send(first));
      RETURN_IF_ERROR(positives.SendAs(&v1::EvaluateRequest::mutable_positives, send));
      return negatives.SendAs(&v1::EvaluateRequest::mutable_negatives, send);
    };
    ASSIGN_OR_RETURN(const v1::EvaluateResponse response, session.Upload(&v1::ScoringService::Stub::Evaluate, produce));
    session.console().WarnOfAll(response);
    return PrintSummary(response.metrics(), session.options().json, output_);
  }

 private:
  std::string model_;
  std::string positives_;
  std::string negatives_;
  std::string genome_;
  std::string output_;
  bool skip_invalid_ = false;
};

}  // namespace

void AddEvaluateCommand(Arguments& program) {
  program.Add<EvaluateCommand>(
      "evaluate", "Measure a model on labelled records",
      "Prints `key` and `value`: auroc, auprc (average precision), and the sensitivity, specificity,\n"
      "accuracy and mcc of calling a score of 0 or more positive. Regions are scored as given.\n\n"
      "Example:\n  cistream evaluate liver.cism test.pos.fa test.neg.fa");
}

}  // namespace cistream
