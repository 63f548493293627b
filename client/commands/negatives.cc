#include "commands/commands.h"
#include "commands/example_options.h"
#include "input.h"
#include "job_call.h"

namespace cistream {
namespace {

class NegativesCommand {
 public:
  void Declare(Arguments& arguments) {
    arguments.Text("INPUT", examples_.positives, kPositivesHelp);
    examples_.Declare(arguments, "given");
    arguments.Text("-o,--output", output_, kOutputHelp);
  }

  Status Run(Session& session) {
    RETURN_IF_ERROR(CheckDistinct({output_}, {examples_.positives, examples_.exclude, examples_.genome}));
    v1::DrawNegativesRequest first;
    RETURN_IF_ERROR(examples_.Open(session, first));
    ASSIGN_OR_RETURN(Table table, Table::Open(output_, session.Style(TableStyle::kBare), {"chrom", "start", "end"}));
    JobFollower follower(session);
    RETURN_IF_ERROR(session.Exchange(
        &v1::JobService::Stub::DrawNegatives,
        [&](const Send<v1::DrawNegativesRequest>& send) -> Status {
          RETURN_IF_ERROR(send(first));
          return examples_.SendRecords(send);
        },
        [&](const v1::DrawNegativesResponse& response) {
          if (response.has_job()) follower.Show(response.job());
          for (const v1::Region& region : response.regions())
            table.AddRow(region.contig(), region.start(), region.end());
          return table.Flush();
        }));
    return table.Commit();
  }

 private:
  ExampleOptions examples_;
  std::string output_;
};

}  // namespace

void AddNegativesCommand(Arguments& program) {
  program.Add<NegativesCommand>(
      "negatives", "Draw regions that match the positives in length, GC and repeats",
      "Prints BED: chrom, start (from 0) and end, with the genome's contig names.\n\n"
      "Example:\n  cistream negatives peaks.bed --genome hg19.2bit --ratio 10 -o negatives.bed");
}

}  // namespace cistream
