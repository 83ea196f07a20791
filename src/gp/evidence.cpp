#include "gp/evidence.hpp"

#include "numerics/product.hpp"

namespace prospect {

EvidenceGradient evidence_gradient(const Posterior& posterior) {
  const Prior& prior = posterior.prior;
  Points<double> inputs = posterior.inputs;
  const PaddedMatrix<double> w = to_padded(posterior.whitener.view().transpose());
  Matrix f = -product(w, w).view();
  f.noalias() += posterior.alpha * posterior.alpha.transpose();
  if (inputs.first) {  // Each pair is two items, with opposite signs.
    const Index n = posterior.data.size();
    f = (Matrix(2 * n, 2 * n) << f, -f, -f, f).finished();
    const Index d = prior.length_scale.size();
    Matrix items(2 * n, d);
    items << posterior.data.inputs.leftCols(d), posterior.data.inputs.rightCols(d);
    inputs = to_points(prior, posterior.centre, items, consecutive(2 * n));
  }
  EvidenceGradient gradient{
      Vector::Zero(prior.length_scale.size()),
      (f.array() * (covariance(prior, inputs, inputs).view().array() - prior.offset_variance))
          .sum(),
      posterior.alpha.sum()};
  if (prior.kernel == Kernel::kTanimoto) return gradient;

  // With G = F o slope and x in units of its length,
  // sum_ab G_ab (x_a - x_b)^2 / 2 = sum_a x_a ((sum_b G_ab) x_a - (G x)_a).
  const Matrix g = f.cwiseProduct(covariance_slope(prior, inputs, inputs).view());
  const Matrix x = inputs.scaled.view().topRows(prior.length_scale.size()).transpose();
  const Matrix pulled =
      g.rowwise().sum().asDiagonal() * x - product(to_padded(g), to_padded(x)).view();
  gradient.log_length_scale = x.cwiseProduct(pulled).colwise().sum();
  return gradient;
}

}  // namespace prospect
