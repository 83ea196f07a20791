#include "gp/evidence.hpp"

#include "numerics/product.hpp"

namespace prospect {

Matrix evidence_sensitivity(const PaddedMatrix<double>& whitener, const Vector& alpha) {
  const PaddedMatrix<double> w = to_padded(whitener.view().transpose());
  Matrix f = -transposed_product(w, w).view();
  f.noalias() += alpha * alpha.transpose();
  return f;
}

Vector length_gradient(const Covariance& k, const Points<double>& inputs, const Matrix& f) {
  const Matrix g = f.cwiseProduct(slope_tile(k, inputs, inputs).view());
  const auto scaled = inputs.scaled.view().topRows(k.view.features());
  if (std::holds_alternative<Laplace>(k.shape)) {
    Vector sums = Vector::Zero(scaled.rows());
    for (Index a = 1; a < g.rows(); ++a) {
      for (Index i = 0; i < sums.size(); ++i)
        sums[i] +=
            ((scaled.row(i).head(a).array() - scaled(i, a)).abs() * g.row(a).head(a).array()).sum();
    }
    return sums;
  }
  // With G = F o slope and x in units of its length,
  // sum_ab G_ab (x_a - x_b)^2 / 2 = sum_a x_a ((sum_b G_ab) x_a - (G x)_a).
  const Matrix x = scaled.transpose();
  const Matrix weighted_gaps =
      g.rowwise().sum().asDiagonal() * x - transposed_product(to_padded(g), to_padded(x)).view();
  return x.cwiseProduct(weighted_gaps).colwise().sum();
}

EvidenceGradient evidence_gradient(const Posterior& posterior) {
  const Covariance k = posterior.prior.covariance.of_items();
  const Index d = k.view.features();
  Points<double> inputs = posterior.inputs;
  Matrix f = evidence_sensitivity(posterior.whitener, posterior.alpha);
  if (posterior.prior.covariance.of_pairs) {  // Each pair is two items, with opposite signs.
    const Index n = posterior.data.size();
    f = (Matrix(2 * n, 2 * n) << f, -f, -f, f).finished();

    Matrix items(2 * n, d);
    items << posterior.data.inputs.leftCols(d), posterior.data.inputs.rightCols(d);
    inputs = to_points(k, posterior.centre, items, consecutive(2 * n));
  }
  EvidenceGradient gradient{
      Vector::Zero(d),
      (f.array() * (covariance_tile(k, inputs, inputs).view().array() - k.offset_variance)).sum(),
      posterior.alpha.sum()};
  if (k.has_lengths()) gradient.log_length_scale = length_gradient(k, inputs, f);
  return gradient;
}

}  // namespace prospect
