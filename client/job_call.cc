#include "job_call.h"

#include <algorithm>

namespace cistream {
namespace {

std::string Describe(const v1::ModelInfo& model) {
  std::string text = fmt::format("trained {} on {} positives and {} negatives", model.recipe().preset(),
                                 model.positives().used(), model.negatives().used());
  if (model.peaks().has_width()) text += fmt::format(", centred at {} bases", model.peaks().width());
  if (model.has_cv())
    text += fmt::format("; cross-validated auROC {:.3f}, auPRC {:.3f}", model.cv().auroc(), model.cv().auprc());
  return text + fmt::format(" (length alone {:.3f}, GC alone {:.3f})", model.length_auroc(), model.gc_auroc());
}

std::string Describe(const v1::ScanSummary& scan) {
  std::string text = fmt::format("scored {} windows of {} bases", scan.windows(), scan.window());
  if (!scan.has_predictions()) return text;
  const v1::PredictionSummary& found = scan.predictions();
  text += fmt::format("; {} predictions reach {:.4g} and cover {} bases", found.count(), found.cutoff(),
                      found.bases_covered());
  if (!found.has_recall()) return text;
  return text + fmt::format("; recall {:.2f}; false discovery rate about {:.2f}, assuming that {}", found.recall(),
                            found.fdr(), found.fdr_assumption());
}

}  // namespace

Status JobFollower::Expect(v1::FileKind kind, const std::string& path, v1::Delivery& delivery) {
  if (path.empty()) return Ok();
  ASSIGN_OR_RETURN(Output output, Output::Open(path));
  outputs_.emplace(kind, std::move(output));
  delivery.add_files(kind);
  return Ok();
}

void JobFollower::Show(const v1::Job& job) {
  for (int i = job_.warnings_size(); i < job.warnings_size(); ++i) session_.console().Warn(job.warnings(i));
  job_ = job;
  if (job.state() == v1::JOB_STATE_RUNNING) {
    session_.console().Progress(job.stage(), job.progress());
  } else if (job.state() == v1::JOB_STATE_QUEUED) {
    session_.console().Progress("queued", 0);
  } else {
    session_.console().ClearProgress();
  }
}

Status JobFollower::Finish(bool detached, bool output_taken) {
  session_.console().ClearProgress();
  const bool json = session_.options().json;
  if (detached) {
    session_.console().Remark(fmt::format("queued; follow it with `cistream job watch {}`", job_.id()));
    ASSIGN_OR_RETURN(Output output, Output::Open(""));
    return output.Write(json ? FormatSummary(job_, json) : job_.id() + '\n');
  }
  for (auto& [kind, output] : outputs_) RETURN_IF_ERROR(output.Commit());
  if (job_.result_case() == v1::Job::RESULT_NOT_SET) return Ok();
  session_.console().Remark(job_.has_model() ? Describe(job_.model()) : Describe(job_.scan()));
  if (output_taken || std::ranges::any_of(outputs_, [](const auto& entry) { return entry.second.is_standard(); }))
    return Ok();
  return job_.has_model() ? PrintSummary(job_.model(), json) : PrintSummary(job_.scan(), json);
}

void DeclareDelivery(Arguments& arguments, std::string& name, bool& detach, const std::string& kept_as) {
  arguments.Text("--name", name, "With --server: keep the result there, as " + kept_as);
  arguments.Flag("--detach", detach, "With --name: print the job's id and leave it running");
}

}  // namespace cistream
