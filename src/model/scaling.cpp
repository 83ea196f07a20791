#include "model/scaling.hpp"

#include <fmt/format.h>

#include <cmath>

#include "numerics/pca.hpp"
#include "prospect/error.hpp"

namespace prospect {
namespace {

Scaling column_scaling(const MatrixView& pool, bool standardise) {
  using Columns = Eigen::Array<double, 1, Eigen::Dynamic>;
  if (!standardise) return {Vector::Zero(pool.cols()), Vector::Ones(pool.cols()), {}};

  // The loops go row by row, as the pool is stored. Moments are taken of the values mapped to
  // [0, 1], where nothing overflows.
  Columns least = pool.row(0);
  Columns most = least;
  for (const auto& row : pool.rowwise()) {
    least = least.min(row.array());
    most = most.max(row.array());
  }
  const Columns range = (most > least).select(most - least, 1);
  const auto count = static_cast<double>(pool.rows());
  Columns mean = Columns::Zero(pool.cols());
  Columns between = mean;  // This counts the values strictly between the extremes.
  for (const auto& row : pool.rowwise()) {
    mean += (row.array() - least) / range;
    between += (row.array() > least && row.array() < most).cast<double>();
  }
  mean /= count;
  Columns squares = Columns::Zero(pool.cols());
  for (const auto& row : pool.rowwise()) squares += ((row.array() - least) / range - mean).square();

  return {(between > 0).select(least + range * mean, least),
          (between > 0).select(range * (squares / count).sqrt(), range),
          {}};
}

void take_logs(Eigen::Ref<Matrix> rows, const Rows& logged) {
  for (const Index i : logged) {
    for (double& x : rows.col(i)) {
      if (x <= 0)
        throw InputError(
            fmt::format("parameter {} is {}, but is on a log scale; give a value above 0", i, x));
      x = std::log(x);
    }
  }
}

Matrix with_logs(Matrix rows, const Rows& logged) {
  take_logs(rows, logged);
  return rows;
}

}  // namespace

Rows level_rounding_noise(Matrix& features, bool may_be_single) {
  // A spreadsheet keeps 15 digits, and a sum of a few floats is a few units off in the last place.
  constexpr double kDoubleNoise = 2e-14;
  constexpr double kSingleNoise = 5e-7;
  const auto is_single = [&](double x) {
    return may_be_single && std::abs(x) < 1e38 && x == static_cast<float>(x);
  };
  const auto is_exact = [](double x) { return std::abs(x) < 0x1p53 && x == std::floor(x); };
  if (features.rows() == 0) return {};
  // A column drops out at its first real difference, so on most tables this reads two rows.
  Rows level = consecutive(features.cols());
  std::vector<bool> noisy(level.size());
  for (Index row = 1; row < features.rows() && !level.empty(); ++row) {
    std::erase_if(level, [&](Index i) {
      const double first = features(0, i);
      const double x = features(row, i);
      if (x == first) return false;
      noisy[i] = true;
      const double noise = is_single(x) && is_single(first) ? kSingleNoise : kDoubleNoise;
      return std::abs(x - first) > noise * std::abs(first) || (is_exact(x) && is_exact(first));
    });
  }
  std::erase_if(level, [&](Index i) { return !noisy[i]; });
  for (const Index i : level) features.col(i).setConstant(double{features(0, i)});
  return level;
}

Scaling Scaling::of(const MatrixView& pool, const ModelOptions& options, const Rows& logged) {
  Scaling scaling = logged.empty() ? column_scaling(pool, options.standardise)
                                   : column_scaling(with_logs(pool, logged), options.standardise);
  scaling.logged = logged;
  if (options.pca > 0)
    scaling.axes = principal_axes(scaling.apply(pool)).axes.topRows(options.pca).transpose();
  return scaling;
}

Matrix Scaling::undo(Matrix rows) const {
  for (auto row : rows.rowwise()) row = row.cwiseProduct(unit.transpose()) + offset.transpose();
  for (const Index i : logged)
    rows.col(i) = rows.col(i).unaryExpr([](double x) { return std::exp(x); });
  return rows;
}

void Scaling::standardise(Eigen::Ref<Matrix> rows) const {
  take_logs(rows, logged);
  for (auto row : rows.rowwise()) row = (row - offset.transpose()).cwiseQuotient(unit.transpose());
}

Matrix Scaling::apply(Matrix rows) const {
  standardise(rows);
  if (!projects()) return rows;
  // Each row is projected on its own, so that equal rows stay equal to the last bit.
  Matrix projected = Matrix::Zero(rows.rows(), axes.cols());
  for (Index row = 0; row < rows.rows(); ++row) {
    for (Index i = 0; i < rows.cols(); ++i) projected.row(row) += rows(row, i) * axes.row(i);
  }
  return projected;
}

}  // namespace prospect
