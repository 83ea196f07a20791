#include "gp/imagined.hpp"

#include <cmath>

#include "numerics/product.hpp"

namespace prospect {

ImaginedMixture::ImaginedMixture(const Mixture& model, Matrix rows, Index histories, Index labels)
    : rows_(std::move(rows)), models_(histories) {
  const Rows all = consecutive(rows_.rows());
  for (const auto& [weight, posterior] : model) {
    const Covariance& covariance = posterior.prior.covariance;
    const Index n = std::ssize(posterior.basis);
    Points<double> points = to_points(covariance, posterior.centre, rows_, all);
    const PaddedMatrix<double> k = covariance_tile(covariance, posterior.inputs, points);
    const PaddedMatrix<double> whitened =
        transposed_product(posterior.whitener, k, Fill::kUpperTriangle);
    const Vector mean = (k.view().transpose() * posterior.alpha).array() + posterior.prior.mean;
    parts_.push_back({posterior.centre,
                      std::move(points),
                      {n + labels, rows_.rows()},
                      n,
                      mean.transpose().replicate(histories, 1),
                      (covariance.variances(rows_, all) - column_norms(whitened)).cwiseMax(0)});
    parts_.back().factor.view().topRows(n) = whitened.view();
    for (Mixture& history : models_) {
      history.emplace_back().weight = weight;
      history.back().posterior.prior = posterior.prior;
    }
  }
}

PaddedMatrix<double> ImaginedMixture::covariances(Index component, const Rows& positions) const {
  const Part& part = parts_[component];
  const Covariance& k = models_[0][component].posterior.prior.covariance;
  PaddedMatrix<double> c =
      covariance_tile(k, to_points(k, part.centre, rows_, positions), part.points);
  add_transposed_product(to_padded(-part.factor.view().topRows(part.depth)(kAll, positions)),
                         part.factor, part.depth, c);
  return c;
}

void ImaginedMixture::expect(const Rows& positions) {
  expected_ = positions;
  told_ = 0;
  for (Index i = 0; i < std::ssize(parts_); ++i) parts_[i].expected = covariances(i, positions);
}

void ImaginedMixture::tell(const Vector& signs) {
  const Index q = expected_[told_++];
  for (std::size_t i = 0; i < parts_.size(); ++i) {
    Part& part = parts_[i];
    const auto c = part.expected.view().row(told_ - 1);
    double shrink = 0;
    for (Index h = 0; h < signs.size(); ++h) {
      auto& [weight, posterior] = models_[h][i];
      const Gaussian f{part.means(h, q), part.variance[q]};
      const auto [a, b] = posterior.prior.likelihood.slopes(f, signs[h]);
      part.means.row(h) += a * c;
      shrink += b / static_cast<double>(signs.size());
      weight = std::log(weight) + posterior.prior.likelihood.log_normaliser(f, signs[h]);
    }
    auto line = part.factor.view().row(part.depth++);
    line = std::sqrt(shrink) * c;
    part.variance = (part.variance - line.transpose().cwiseAbs2()).cwiseMax(0);
    for (Index later = told_; later < std::ssize(expected_); ++later)
      part.expected.view().row(later) -= line[expected_[later]] * line;
  }
  for (Mixture& history : models_) weights_from_logs(history);
}

Matrix ImaginedMixture::moments(Index history, const Rows& positions) const {
  Matrix all(positions.size(), mean_of(std::ssize(parts_)));
  for (Index i = 0; i < std::ssize(parts_); ++i) {
    for (Index x = 0; x < all.rows(); ++x) {
      all(x, mean_of(i)) = parts_[i].means(history, positions[x]);
      all(x, variance_of(i)) = parts_[i].variance[positions[x]];
    }
  }
  return all;
}

PaddedMatrix<double> ImaginedMixture::correlations(Index component, const Rows& positions) const {
  const Prior& prior = models_[0][component].posterior.prior;
  const Vector& variance = parts_[component].variance;
  const Vector scale = (prior.event.noise_variance + variance.array()).rsqrt();
  PaddedMatrix<double> rho = covariances(component, positions);
  for (Index q = 0; q < rho.rows(); ++q) {
    rho.view().row(q).array() *=
        scale.transpose().array() / prior.likelihood.positive.spread(variance[positions[q]]);
  }
  return rho;
}

}  // namespace prospect
