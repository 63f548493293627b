#include "model/cross_validation.h"

#include <algorithm>
#include <atomic>

#include "base/parallel.h"

namespace cistream {
namespace {

// One of several equal parts of a task that run side by side.
class PartOfTask : public Task {
 public:
  PartOfTask(Task& whole, std::atomic<double>& whole_done, double share)
      : whole_(whole), whole_done_(whole_done), share_(share) {}

  [[nodiscard]] bool Cancelled() const override { return whole_.Cancelled(); }
  void Warn(const std::string& message) override { whole_.Warn(message); }
  void Progress(std::string_view /*stage*/, double done) override {
    whole_.Progress("training", whole_done_ += share_ * (done - done_.exchange(done)));
  }

 private:
  Task& whole_;
  std::atomic<double>& whole_done_;
  double share_;
  std::atomic<double> done_ = 0;
};

Status ScoreFold(const Recipe& recipe, const Dataset& data, std::span<const int> folds, int fold,
                 std::span<float> held_out, Task& task) {
  std::vector<std::uint32_t> training;
  std::vector<std::uint32_t> testing;
  for (std::uint32_t i = 0; i < folds.size(); ++i) (folds[i] == fold ? testing : training).push_back(i);
  if (testing.empty()) return Ok();
  ASSIGN_OR_RETURN(const std::unique_ptr<Model> model, recipe.Fit(data.Subset(training), task));
  return ParallelTry(testing.size(), 128, [&](std::size_t i) -> Status {
    RETURN_IF_ERROR(task.Check());
    ASSIGN_OR_RETURN(held_out[testing[i]], model->Score(data.examples[testing[i]]));
    return Ok();
  });
}

}  // namespace

StatusOr<ValidatedModel> FitAndValidate(const Recipe& recipe, const Dataset& data, std::span<const int> folds,
                                        Task& task) {
  const std::size_t fits = folds.empty() ? 1 : std::ranges::max(folds) + 2;
  ValidatedModel result = {.held_out = std::vector<float>(folds.size())};
  std::atomic<double> done = 0;
  RETURN_IF_ERROR(ParallelTry(fits, 1, [&](std::size_t fit) -> Status {
    PartOfTask part(task, done, 1 / static_cast<double>(fits));
    RETURN_IF_ERROR(part.Check());
    if (fit == 0) {
      ASSIGN_OR_RETURN(result.model, recipe.Fit(data, part));
    } else {
      RETURN_IF_ERROR(ScoreFold(recipe, data, folds, static_cast<int>(fit) - 1, result.held_out, part));
    }
    part.Progress("", 1);
    return Ok();
  }));
  return result;
}

}  // namespace cistream
