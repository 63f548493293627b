#include "learn/curvature_model.h"

#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>
#include <utility>

#include "base/parallel.h"

namespace cistream {
namespace {

constexpr int kColumns = 16;
constexpr int kOnes = kColumns - 1;
constexpr int kColumnsKept = 10;
constexpr int kMostTries = 60;
constexpr std::size_t kRowsPerPiece = 8192;
constexpr double kLeastScale = 1e-4;

using Small = Eigen::Matrix<double, kColumns, 1>;
using Square = Eigen::Matrix<double, kColumns, kColumns>;

Small RowOf(std::span<const float> factor, std::size_t row) {
  return Eigen::Map<const Eigen::Matrix<float, kColumns, 1>>(&factor[row * kColumns]).cast<double>();
}

void RemoveAxis(const Small& axis, std::span<float> factor) {
  for (std::size_t i = 0; i < factor.size() / kColumns; ++i) {
    const Small row = RowOf(factor, i);
    Eigen::Map<Eigen::Matrix<float, kColumns, 1>>{&factor[i * kColumns]} = (row - row.dot(axis) * axis).cast<float>();
  }
}

// The step problem, seen through its multipliers z: one for each column of U, and the bias. Given z, each entry of the
// step is a clamp; and the best z maximises a concave, piecewise quadratic function, which takes Newton's method two or
// three tries.
struct StepProblem {
  std::span<const float> factor;
  std::span<const double> gradient;
  std::span<const double> lower;
  std::span<const double> upper;
  double sum;
  double scale;

  // Sets `step` to the one that the multipliers give, and returns the function's slope there.
  Small SlopeAt(const Small& multipliers, std::vector<double>& step) const {
    Small start = -multipliers;
    start[kOnes] = -sum;
    const double reach = 1 / scale;
    return ParallelSum(step.size(), kRowsPerPiece, start, [&](std::size_t begin, std::size_t end) {
      Small slope = Small::Zero();
      for (std::size_t i = begin; i < end; ++i) {
        const Small row = RowOf(factor, i);
        step[i] = std::clamp(-(gradient[i] + row.dot(multipliers)) * reach, lower[i], upper[i]);
        slope += step[i] * row;
      }
      return slope;
    });
  }

  // What the sum of row * row' over the entries that are not clamped gains, as those change from `is_free`.
  Square ChangeOfFreeRows(std::span<const double> step, std::span<char> is_free) const {
    return ParallelSum<Square>(step.size(), kRowsPerPiece, Square::Zero(), [&](std::size_t begin, std::size_t end) {
      Square change = Square::Zero();
      for (std::size_t i = begin; i < end; ++i) {
        const int freed = static_cast<int>(step[i] > lower[i] && step[i] < upper[i]) - is_free[i];
        if (freed == 0) continue;
        is_free[i] = static_cast<char>(is_free[i] + freed);
        const Small row = RowOf(factor, i);
        for (int column = 0; column < kColumns; ++column) change.col(column) += freed * row[column] * row;
      }
      return change;
    });
  }

  // Moves the multipliers along `direction` to near the top, which is mostly one whole step away. Updates `slope` and
  // `step`.
  void Climb(const Small& direction, Small& multipliers, Small& slope, std::vector<double>& step) const {
    const double first_rise = direction.dot(slope);
    double length = 1;
    std::pair<double, double> before = {0, first_rise};  // lengths on each side of the top, with their rises
    std::pair<double, double> past = before;
    for (int tries = 1;; ++tries) {
      slope = SlopeAt(multipliers + length * direction, step);
      const double rise = direction.dot(slope);
      if (tries == kMostTries || InRange(rise, -0.1 * first_rise, 0.5 * first_rise)) break;
      (rise > 0 ? before : past) = {length, rise};
      if (past.first == 0) {
        length *= 3;
      } else {
        length =
            std::lerp(before.first, past.first, std::clamp(before.second / (before.second - past.second), 0.1, 0.9));
      }
    }
    multipliers += length * direction;
  }

  Small Maximise(Small multipliers, std::vector<double>& step) const {
    Small slope = SlopeAt(multipliers, step);
    Square free_rows = Square::Zero();
    std::vector<char> is_free(step.size());
    for (int tries = 0; tries < kMostTries && slope.lpNorm<Eigen::Infinity>() > 1e-6; ++tries) {
      free_rows += ChangeOfFreeRows(step, is_free);
      Square hessian = free_rows / scale + Square::Identity();
      hessian(kOnes, kOnes) = std::max(1.0, free_rows(kOnes, kOnes)) / scale;
      Climb(hessian.llt().solve(slope), multipliers, slope, step);
    }
    return multipliers;
  }
};

}  // namespace

CurvatureModel::CurvatureModel(std::size_t size, double bias) : factor_(size * kColumns), bias_(bias) {
  for (std::size_t i = 0; i < size; ++i) factor_[i * kColumns + kOnes] = 1;
}

std::vector<double> CurvatureModel::BestStep(std::span<const double> gradient, std::span<const double> lower,
                                             std::span<const double> upper, double sum) {
  std::vector<double> step(gradient.size());
  const StepProblem problem = {factor_, gradient, lower, upper, sum, scale_};
  bias_ = problem.Maximise(bias_ * Small::Unit(kOnes), step)[kOnes];
  return step;
}

void CurvatureModel::Learn(std::span<const double> step, std::span<const double> product) {
  if (rank_ == kOnes) KeepStrongestColumns();
  Small known = Small::Zero();
  double curvature = 0;
  double squared_length = 0;
  for (std::size_t i = 0; i < step.size(); ++i) {
    known += step[i] * RowOf(factor_, i);
    curvature += step[i] * product[i];
    squared_length += step[i] * step[i];
  }
  known[kOnes] = 0;
  const double unexplained = curvature - known.squaredNorm();
  if (unexplained <= 1e-3 * std::abs(curvature)) {
    scale_ = std::max(scale_ / 2, kLeastScale);
    // A truncated kernel has negative eigenvalues. They inflate U, which would then stall the solver.
    if (unexplained < -0.1 * std::abs(curvature)) RemoveAxis(known.normalized(), factor_);
    return;
  }
  scale_ = std::max(unexplained / squared_length, kLeastScale);  // Barzilai and Borwein's choice, for what U U' lacks
  const double normaliser = 1 / std::sqrt(unexplained);
  for (std::size_t i = 0; i < step.size(); ++i) {
    factor_[i * kColumns + rank_] = static_cast<float>((product[i] - RowOf(factor_, i).dot(known)) * normaliser);
  }
  ++rank_;
}

void CurvatureModel::KeepStrongestColumns() {
  const auto rows = static_cast<Eigen::Index>(factor_.size() / kColumns);
  Eigen::Map<Eigen::Matrix<float, kColumns, Eigen::Dynamic>> transposed(factor_.data(), kColumns, rows);
  auto columns = transposed.topRows<kOnes>();
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXf> axes(columns * columns.transpose());
  const Eigen::MatrixXf strongest = axes.eigenvectors().rightCols<kColumnsKept>().transpose() * columns;
  columns.setZero();
  columns.topRows<kColumnsKept>() = strongest;
  rank_ = kColumnsKept;
}

void CurvatureModel::Keep(Rows kept) {
  for (std::size_t i = 0; i < kept.size(); ++i) {
    if (kept[i] != i) std::copy_n(&factor_[std::size_t{kept[i]} * kColumns], kColumns, &factor_[i * kColumns]);
  }
  factor_.resize(kept.size() * kColumns);
}

}  // namespace cistream
