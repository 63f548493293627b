#pragma once

#include <span>
#include <vector>

#include "base/status.h"
#include "base/task.h"
#include "learn/rows.h"

namespace cistream {

// An SVM has the coefficients b that minimise b'Kb / 2 - y'b, where the b sum to 0, y is +1 or -1, and each b lies
// between 0 and its example's signed cost, which is y times the cost of an error on it. K has 1 on its diagonal.
struct SvmSolution {
  std::vector<double> coefficients;
  double bias = 0;       // an example x scores bias + the sum of b[i] K(x, i)
  double violation = 0;  // of the optimality conditions, as libsvm measures it
  int products = 0;
};

// libsvm's default. A run that is still short of it after many products settles for the loose one.
inline constexpr double kSvmTolerance = 0.001;
inline constexpr double kLooseSvmTolerance = 0.01;

// A kernel matrix that is known only by its products with vectors.
class KernelProduct {
 public:
  virtual ~KernelProduct() = default;

  // Sets out[i] to the sum over j of K(rows[i], rows[j]) values[j]. Unless `exact`, four digits or so are enough.
  virtual void Multiply(Rows rows, std::span<const double> values, bool exact, std::span<double> out) = 0;
};

// Trains an SVM with a few dozen products. `signed_costs` must have both signs.
StatusOr<SvmSolution> SolveKernelSvm(KernelProduct& kernel, std::span<const double> signed_costs, Task& task);

}  // namespace cistream
