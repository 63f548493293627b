#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "learn/rows.h"

namespace cistream {

// A stand-in for a kernel matrix K, learned from its products: scale * I + U U', where U has a few columns.
//
// A kernel matrix of sequences is close to the identity but for a few large eigenvalues, from base composition and from
// repeats. Those make plain gradient steps crawl. U, a partial Cholesky factor of K along past steps, soon holds them,
// and the solver then needs a fifth to a twentieth of the products.
class CurvatureModel {
 public:
  // `bias` is a first guess at the multiplier of the sum constraint.
  CurvatureModel(std::size_t size, double bias);

  // The d within the bounds that has the given sum and minimises gradient'd + d' (scale * I + U U') d / 2.
  std::vector<double> BestStep(std::span<const double> gradient, std::span<const double> lower,
                               std::span<const double> upper, double sum);

  // Takes in `product`, which is K times `step`.
  void Learn(std::span<const double> step, std::span<const double> product);

  // Drops all but the given rows and columns of the matrix.
  void Keep(Rows kept);

 private:
  void KeepStrongestColumns();

  std::vector<float> factor_;  // U by rows, with a last column of ones for the sum constraint
  int rank_ = 0;
  double scale_ = 1;
  double bias_;
};

}  // namespace cistream
