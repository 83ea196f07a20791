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
  return Matrix::NullaryExpr(a.rows(), b.rows(), [&](Index i, Index j) {
    return prior.signal_variance * shape(prior, a.row(i), b.row(j)) + prior.offset_variance;
  });
}

}  // namespace prospect
