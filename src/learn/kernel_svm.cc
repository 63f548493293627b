#include "learn/kernel_svm.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <limits>
#include <numeric>

#include "learn/curvature_model.h"

namespace cistream {
namespace {

constexpr int kPatientProducts = 300;
constexpr int kMostProducts = 2000;

// A full step may raise the objective, but not above its worst in this many steps.
constexpr std::size_t kRecentSteps = 10;

// The biases that examples allow. The solution is optimal when some bias suits them all.
class BiasRange {
 public:
  // `gradient` is the example's (Kb)[i] - y[i].
  void Add(double coefficient, double signed_cost, double gradient) {
    const bool can_rise = coefficient < std::max(0.0, signed_cost);
    const bool can_fall = coefficient > std::min(0.0, signed_cost);
    if (can_rise) at_least_ = std::max(at_least_, -gradient);
    if (can_fall) at_most_ = std::min(at_most_, -gradient);
    if (can_rise && can_fall) {
      free_sum_ -= gradient;
      ++free_count_;
    }
  }

  [[nodiscard]] double violation() const { return at_least_ - at_most_; }
  [[nodiscard]] double bias() const { return free_count_ > 0 ? free_sum_ / free_count_ : (at_least_ + at_most_) / 2; }

  // Whether an example is held at a bound so firmly that a solver can leave it aside for now.
  [[nodiscard]] bool IsSettled(double coefficient, double signed_cost, double gradient) const {
    return (coefficient <= std::min(0.0, signed_cost) && -gradient < at_most_) ||
           (coefficient >= std::max(0.0, signed_cost) && -gradient > at_least_);
  }

 private:
  double at_least_ = -std::numeric_limits<double>::infinity();
  double at_most_ = std::numeric_limits<double>::infinity();
  double free_sum_ = 0;
  double free_count_ = 0;
};

template <typename T>
void KeepOnly(std::vector<T>& values, Rows kept) {
  for (std::size_t i = 0; i < kept.size(); ++i) values[i] = values[kept[i]];
  values.resize(kept.size());
}

// The examples that the solver is working on.
struct WorkingSet {
  std::vector<std::uint32_t> rows;
  std::vector<double> signed_costs;
  std::vector<double> coefficients;
  std::vector<double> gradient;

  [[nodiscard]] BiasRange Range() const {
    BiasRange range;
    for (std::size_t i = 0; i < rows.size(); ++i) range.Add(coefficients[i], signed_costs[i], gradient[i]);
    return range;
  }

  [[nodiscard]] std::vector<std::uint32_t> Unsettled(const BiasRange& range) const {
    std::vector<std::uint32_t> kept;
    for (std::uint32_t i = 0; i < rows.size(); ++i) {
      if (!range.IsSettled(coefficients[i], signed_costs[i], gradient[i])) kept.push_back(i);
    }
    return kept;
  }

  void Keep(Rows kept) {
    KeepOnly(rows, kept);
    KeepOnly(signed_costs, kept);
    KeepOnly(coefficients, kept);
    KeepOnly(gradient, kept);
  }
};

class KernelSolver {
 public:
  KernelSolver(KernelProduct& kernel, std::span<const double> signed_costs)
      : kernel_(kernel),
        signed_costs_(signed_costs),
        solution_{.coefficients = std::vector<double>(signed_costs.size())} {}

  // Steps only update the gradient, and only in the working set; so each round ends by computing it afresh for all.
  StatusOr<SvmSolution> Solve(Task& task) && {
    while (true) {
      WorkingSet set = AllExamples();
      const BiasRange range = set.Range();
      solution_.bias = range.bias();
      solution_.violation = range.violation();
      if (IsDone(range.violation())) return std::move(solution_);
      RETURN_IF_ERROR(Descend(set, task));
    }
  }

 private:
  [[nodiscard]] bool IsDone(double violation) const {
    const double tolerance = solution_.products < kPatientProducts ? kSvmTolerance : kLooseSvmTolerance;
    return (violation < tolerance && std::abs(total_) < 1e-5) || solution_.products >= kMostProducts;
  }

  WorkingSet AllExamples() {
    const std::size_t count = signed_costs_.size();
    WorkingSet set = {std::vector<std::uint32_t>(count),
                      {signed_costs_.begin(), signed_costs_.end()},
                      solution_.coefficients,
                      std::vector<double>(count)};
    std::iota(set.rows.begin(), set.rows.end(), 0);
    if (solution_.products > 0) kernel_.Multiply(set.rows, set.coefficients, true, set.gradient);
    for (std::size_t i = 0; i < count; ++i) set.gradient[i] -= std::copysign(1.0, signed_costs_[i]);
    return set;
  }

  Status Descend(WorkingSet& set, Task& task) {
    CurvatureModel model(set.rows.size(), set.Range().bias());
    std::deque<double> recent_objectives = {0};
    for (BiasRange range = set.Range(); !IsDone(range.violation()); range = set.Range()) {
      RETURN_IF_ERROR(task.Check());
      // The violation starts at 2 and falls about geometrically.
      const double violation = std::max(range.violation(), kSvmTolerance);
      progress_ = std::max(progress_, std::log(violation / 2) / std::log(kSvmTolerance / 2));
      task.Progress("fitting", progress_);
      if (const auto kept = set.Unsettled(range); range.violation() > 0 && kept.size() < set.rows.size() * 3 / 4) {
        set.Keep(kept);
        model.Keep(kept);
      }
      Step(set, model, recent_objectives);
    }
    return Ok();
  }

  void Step(WorkingSet& set, CurvatureModel& model, std::deque<double>& recent_objectives) {
    const std::size_t count = set.rows.size();
    std::vector<double> lower(count);
    std::vector<double> upper(count);
    for (std::size_t i = 0; i < count; ++i) {
      lower[i] = std::min(0.0, set.signed_costs[i]) - set.coefficients[i];
      upper[i] = std::max(0.0, set.signed_costs[i]) - set.coefficients[i];
    }
    const std::vector<double> step = model.BestStep(set.gradient, lower, upper, -total_);
    std::vector<double> product(count);
    kernel_.Multiply(set.rows, step, false, product);
    ++solution_.products;
    model.Learn(step, product);

    const double slope = std::inner_product(step.begin(), step.end(), set.gradient.begin(), 0.0);
    const double curvature = std::inner_product(step.begin(), step.end(), product.begin(), 0.0);
    const double objective = recent_objectives.back();
    const bool overshoots = objective + slope + curvature / 2 > std::ranges::max(recent_objectives) + 1e-4 * slope;
    const double length = overshoots && slope < 0 && curvature > 0 ? std::min(1.0, -slope / curvature) : 1;
    recent_objectives.push_back(objective + length * (slope + length * curvature / 2));
    if (recent_objectives.size() > kRecentSteps) recent_objectives.pop_front();

    for (std::size_t i = 0; i < count; ++i) {
      const double move = length * step[i];
      set.coefficients[i] += move;
      // A coefficient that reaches its bound must equal it, not lie a rounding error away.
      if (move <= lower[i]) set.coefficients[i] = std::min(0.0, set.signed_costs[i]);
      if (move >= upper[i]) set.coefficients[i] = std::max(0.0, set.signed_costs[i]);
      solution_.coefficients[set.rows[i]] = set.coefficients[i];
      set.gradient[i] += length * product[i];
      total_ += move;
    }
  }

  KernelProduct& kernel_;
  std::span<const double> signed_costs_;
  SvmSolution solution_;
  double progress_ = 0;
  double total_ = 0;  // of the coefficients: rounding error, which the next step takes back
};

}  // namespace

StatusOr<SvmSolution> SolveKernelSvm(KernelProduct& kernel, std::span<const double> signed_costs, Task& task) {
  return KernelSolver(kernel, signed_costs).Solve(task);
}

}  // namespace cistream
