#include "gp/prior.hpp"

#include <cmath>

namespace prospect {

Matrix plain_covariance(const Prior& prior, const Matrix& a, const Matrix& b) {
  Matrix k(a.rows(), b.rows());
  for (Index i = 0; i < a.rows(); ++i) {
    for (Index j = 0; j < b.rows(); ++j) {
      const double r_squared =
          (a.row(i) - b.row(j)).cwiseQuotient(prior.length_scale.transpose()).squaredNorm();
      k(i, j) = prior.signal_variance * std::exp(-0.5 * r_squared) + prior.offset_variance;
    }
  }
  return k;
}

}  // namespace prospect
