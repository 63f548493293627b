#include "cistream/v1/scoring.grpc.pb.h"
#include "commands/commands.h"
#include "session.h"

namespace cistream {
namespace {

class WordsCommand {
 public:
  void Declare(Arguments& arguments) {
    arguments.Text("MODEL", model_, kModelHelp);
    arguments.Whole("--top", [this](int n) { request_.set_top(n); }, "Only the N highest words");
    arguments.Whole("--bottom", [this](int n) { request_.set_bottom(n); }, "Only, or also, the N lowest");
    arguments.Text("-o,--output", output_, kOutputHelp);
  }

  Status Run(Session& session) {
    RETURN_IF_ERROR(CheckDistinct({output_}, {model_}));
    request_.set_model(session.NameOf(model_));
    ASSIGN_OR_RETURN(Table table, Table::Open(output_, session.Style(TableStyle::kWithHeader), {"word", "weight"}));
    RETURN_IF_ERROR(
        session.Download(&v1::ScoringService::Stub::ListWords, request_, [&](const v1::ListWordsResponse& response) {
          for (int i = 0; i < response.words_size(); ++i) table.AddRow(response.words(i), response.weights(i));
          return table.Flush();
        }));
    return table.Commit();
  }

 private:
  v1::ListWordsRequest request_;
  std::string model_;
  std::string output_;
};

}  // namespace

void AddWordsCommand(Arguments& program) {
  program.Add<WordsCommand>("words", "List a model's words by weight",
                            "Prints a row per word, highest weight first:\n"
                            "  word    on its alphabetically first strand\n"
                            "  weight  its score as a sequence of its own, less the model's bias\n\n"
                            "Example:\n  cistream words liver.cism --top 10");
}

}  // namespace cistream
