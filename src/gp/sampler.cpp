#include "gp/sampler.hpp"

#include <cmath>

#include "numerics/product.hpp"

namespace prospect {

PaddedMatrix<double> sample_functions(const Posterior& posterior, const MatrixView& table,
                                      std::span<const Index> rows, Index count, Rng& rng) {
  constexpr Index kMostRank = 100;
  const Index size = std::ssize(rows);
  const Projection all = project(posterior, table, rows);
  const Panel<double> panel = make_panel(posterior, table, rows, all.variance, Form::kCovariance);
  const Prior& prior = posterior.prior;
  const Vector spread = (prior.event.noise_variance + all.variance.array()).sqrt();

  PaddedMatrix<double> factor(std::min(kMostRank, size), size);
  PaddedMatrix<double> rho(1, size);
  Vector residual = all.variance;
  for (Index k = 0; k < factor.rows(); ++k) {
    Index pivot = 0;
    const double variance = residual.maxCoeff(&pivot);
    if (variance < 1e-10 * prior.covariance.largest_variance()) break;
    const Panel<double> one = make_panel(posterior, table, rows.subspan(pivot, 1),
                                         all.variance.segment(pivot, 1), Form::kSolved);
    correlation_tile(prior.covariance, one, 0, 1, panel, rho);
    Vector column = spread[pivot] * spread.cwiseProduct(rho.view().row(0).transpose());
    for (Index j = 0; j < k; ++j) column -= factor[j][pivot] * factor.view().row(j).transpose();
    factor.view().row(k) = column / std::sqrt(variance);
    residual = (residual - column.cwiseAbs2() / variance).cwiseMax(0);
  }

  // The noise takes its sign from the first label, so that swapping the classes mirrors every draw.
  const double sign = posterior.data.size() > 0 ? -posterior.data.signs[0] : 1;
  PaddedMatrix<double> weights(factor.rows(), count);
  for (Index k = 0; k < weights.rows(); ++k) {
    for (Index i = 0; i < count; ++i) weights[k][i] = sign * rng.normal();
  }
  PaddedMatrix<double> draws = transposed_product(weights, factor);
  residual = sign * residual.cwiseSqrt();
  for (Index i = 0; i < count; ++i) {
    for (Index x = 0; x < size; ++x) draws[i][x] += all.mean[x] + residual[x] * rng.normal();
  }
  return draws;
}

}  // namespace prospect
