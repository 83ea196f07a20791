#include "gp/prior.hpp"

#include <cmath>

namespace prospect {
namespace {

double shape(const Prior& prior, const Eigen::ArrayXd& a, const Eigen::ArrayXd& b) {
  if (prior.kernel == Kernel::kTanimoto) {
    const auto either = static_cast<double>((a > 0.5 || b > 0.5).count());
    return either > 0 ? static_cast<double>((a > 0.5 && b > 0.5).count()) / either : 1;
  }
  double r_squared = ((a - b) / prior.length_scale.array()).square().sum();
  if (prior.axes.rows() > 0) r_squared += (prior.axes * (a - b).matrix()).squaredNorm();
  if (prior.kernel == Kernel::kSquaredExponential) return std::exp(-0.5 * r_squared);
  const bool rougher = prior.kernel == Kernel::kMatern32;
  const double s = std::sqrt((rougher ? 3 : 5) * r_squared);
  return (1 + s + (rougher ? 0 : s * s / 3)) * std::exp(-s);
}

}  // namespace

Matrix plain_covariance(const Prior& prior, const Matrix& a, const Matrix& b) {
  const Index d = prior.length_scale.size();
  Matrix k = Matrix::Zero(a.rows(), b.rows());
  for (Index from_a = 0; from_a < a.cols(); from_a += d) {
    for (Index from_b = 0; from_b < b.cols(); from_b += d) {
      k += Matrix::NullaryExpr(a.rows(), b.rows(), [&](Index i, Index j) {
        const double g = shape(prior, a.row(i).segment(from_a, d), b.row(j).segment(from_b, d));
        return (from_a == from_b ? 1 : -1) * (prior.signal_variance * g + prior.offset_variance);
      });
    }
  }
  return k;
}

Vector prior_variances(const Prior& prior, const MatrixView& table, std::span<const Index> rows) {
  Vector variances = Vector::Constant(std::ssize(rows), prior.variance());
  const Index d = prior.length_scale.size();
  for (Index i = 0; i < variances.size() && prior.takes_as_pairs(table); ++i) {
    const auto pair = table.row(rows[i]);
    variances[i] = 2 * prior.signal_variance * (1 - shape(prior, pair.head(d), pair.tail(d)));
  }
  return variances;
}

}  // namespace prospect
