#include "gp/evidence.hpp"

#include "core/product.hpp"

namespace prospect {

EvidenceGradient evidence_gradient(const Posterior& posterior) {
  const Prior& prior = posterior.prior;
  const Grid<double> w = to_grid(posterior.whitener.view().transpose());
  Matrix f = -product(w, w).view();
  f.noalias() += posterior.alpha * posterior.alpha.transpose();

  // With G = F o (K - offset), dK / dlog l_i = (K - offset) (x_i - x'_i)^2 in scaled inputs, and
  // sum_ab G_ab (x_a - x_b)^2 / 2 = sum_a x_a ((sum_b G_ab) x_a - (G x)_a).
  Prior varying = prior;
  varying.offset_variance = 0;
  const Matrix g = f.cwiseProduct(covariance(varying, posterior.inputs, posterior.inputs).view());
  const Matrix x = posterior.inputs.view().transpose();
  const Matrix pulled = g.rowwise().sum().asDiagonal() * x - product(to_grid(g), to_grid(x)).view();
  return {x.cwiseProduct(pulled).colwise().sum(), g.sum(), posterior.alpha.sum()};
}

}  // namespace prospect
