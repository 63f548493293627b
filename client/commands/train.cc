#include "base/text.h"
#include "commands/commands.h"
#include "commands/example_options.h"
#include "input.h"
#include "job_call.h"

namespace cistream {
namespace {

class TrainCommand {
 public:
  void Declare(Arguments& arguments) {
    v1::Recipe* const recipe = request_.mutable_recipe();
    arguments.Text("INPUT", examples_.positives, kPositivesHelp);
    examples_.Declare(arguments, kCentredByDefault);
    arguments.Text("--negatives", examples_.negatives, kNegativesHelp);
    arguments.Text("-o,--output", output_, "The model file to write (.cism)");
    arguments.Text("--preset", *recipe->mutable_preset(), "gkm-svm (default) or kmer-svm");
    arguments.Text("--kernel", *recipe->mutable_kernel(),
                   "spectrum, mismatch, or LS-GKM's type 0, 1, 2 (gkm-svm's) or 4");
    arguments.Whole(
        "--word-length", [=](int n) { recipe->set_word_length(n); },
        "3 to 12 (default: 11); for k-mers 3 to 10 (default: 6)");
    arguments.Whole(
        "--informative", [=](int n) { recipe->set_informative(n); },
        "Informative positions of a gapped word (default: 7)");
    arguments.Whole(
        "--mismatches", [=](int n) { recipe->set_mismatches(n); },
        "Up to 4 (default: 3); with kmer-svm, picks the mismatch kernel");
    arguments.Number("--cost", [=](double cost) { recipe->set_cost(cost); }, "The SVM's C (default: 1)");
    arguments.Text("--class-weight", *recipe->mutable_class_weight(),
                   "capped (default): the larger class weighs at most twice the smaller; or none");
    arguments.Whole(
        "--folds", [this](int n) { request_.set_folds(n); }, "Folds of cross-validation (default: 5); 0 skips it");
    arguments.Text("--held-out", held_out_,
                   "Write each record's name, label (1 or 0), fold and held-out score to this file");
    DeclareDelivery(arguments, *request_.mutable_delivery()->mutable_name(), detach_, "a model of this name");
  }

  Status Run(Session& session) {
    v1::Delivery& delivery = *request_.mutable_delivery();
    if (output_.empty() && delivery.name().empty()) return BadInput("give -o MODEL.cism or, with --server, --name");
    RETURN_IF_ERROR(CheckDistinct({output_, held_out_},
                                  {examples_.positives, examples_.negatives, examples_.exclude, examples_.genome}));
    delivery.set_detach(detach_);
    RETURN_IF_ERROR(examples_.Open(session, request_));
    JobFollower follower(session);
    RETURN_IF_ERROR(follower.Expect(v1::FILE_KIND_MODEL, output_, delivery));
    RETURN_IF_ERROR(follower.Expect(v1::FILE_KIND_HELD_OUT_SCORES, held_out_, delivery));
    RETURN_IF_ERROR(session.Exchange(
        &v1::JobService::Stub::Train,
        [&](const Send<v1::TrainRequest>& send) -> Status {
          RETURN_IF_ERROR(send(request_));
          return examples_.SendRecords(send);
        },
        [&](const v1::TrainResponse& response) { return follower.Receive(response); }));
    return follower.Finish(detach_);
  }

 private:
  v1::TrainRequest request_;
  ExampleOptions examples_;

  std::string output_;
  std::string held_out_;
  bool detach_ = false;
};

}  // namespace

void AddTrainCommand(Arguments& program) {
  program.Add<TrainCommand>(
      "train", "Train and cross-validate a model",
      "Prints `key` and `value`: the settings, what became of the records, and the cross-validated\n"
      "cv.auroc, cv.auprc, cv.sensitivity, cv.specificity, cv.accuracy and cv.mcc. length_auroc and\n"
      "gc_auroc say what those alone would reach; well above 0.5, the comparison is confounded.\n\n"
      "Example:\n  cistream train peaks.narrowPeak --genome hg19.2bit -o liver.cism");
}

}  // namespace cistream
