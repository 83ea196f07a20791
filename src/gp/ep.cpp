#include "gp/ep.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>

#include "base/stop.hpp"
#include "numerics/cholesky.hpp"
#include "numerics/product.hpp"

namespace prospect {
namespace {

/// The posterior covariance under rank-one updates. They are held back and applied kHeld at a time
/// as one matrix product, which is bound by arithmetic rather than by memory.
class RunningCovariance {
 public:
  RunningCovariance(const Matrix& k, const Vector& tau)
      : sigma_(to_padded(k)), columns_(kHeld, k.rows()), scaled_(kHeld, k.rows()) {
    if (tau.isZero(0)) return;
    const PaddedMatrix<double> v =
        transposed_product(factorise(k, tau).whitener, sigma_, Fill::kUpperTriangle);
    add_transposed_product(to_padded(-v.view()), v, v.rows(), sigma_);
  }

  /// Sets `out` to column i, with the updates that are still held back.
  void column(Index i, Vector& out) const {
    out = sigma_.view().row(i);
    for (Index j = 0; j < held_; ++j) out += scaled_[j][i] * columns_.view().row(j).transpose();
  }

  /// Adds weight u u^T to the covariance.
  void add(double weight, const Vector& u) {
    columns_.view().row(held_) = u;
    scaled_.view().row(held_) = weight * u;
    if (++held_ < kHeld) return;
    add_transposed_product(scaled_, columns_, held_, sigma_);
    held_ = 0;
  }

 private:
  static constexpr Index kHeld = 16;

  PaddedMatrix<double> sigma_;
  PaddedMatrix<double> columns_;  ///< The u of each held update, a line each.
  PaddedMatrix<double> scaled_;   ///< Each line of columns_, times its weight.
  Index held_ = 0;
};

/// Returns how far apart two sites are, in units of a marginal of this variance.
double distance(Site a, Site b, double variance) {
  return std::max(std::abs(a.tau - b.tau) * variance, std::abs(a.nu - b.nu) * std::sqrt(variance));
}

/// Returns L^-1, where L L^T = B = I + diag(root) K diag(root).
PaddedMatrix<double> inverse_factor_of_b(const Matrix& k, const Vector& root) {
  PaddedMatrix<double> b = to_padded(root.asDiagonal() * k * root.asDiagonal());
  b.view().diagonal().array() += 1;
  return inverse_factor(std::move(b));
}

/// Returns the marginals of the labelled rows. The variances are (1 - diag B^-1) / tau, which needs
/// no further product. The floor on tau keeps eight digits of that difference.
Projection marginals_under(const Matrix& k, const Sites& sites) {
  if (sites.tau.isZero(0)) return {k * sites.nu, k.diagonal()};
  const Vector tau = sites.tau.cwiseMax(1e-8);
  const Vector root = tau.cwiseSqrt();
  const PaddedMatrix<double> inverse = inverse_factor_of_b(k, root);
  const Vector whitened = inverse.view() * root.cwiseProduct(k * sites.nu);
  return {k * (sites.nu - root.cwiseProduct(inverse.view().transpose() * whitened)),
          ((1 - column_norms(inverse).array()) / tau.array()).max(0)};
}

}  // namespace

void Sites::resize(Index count) {
  tau.conservativeResizeLike(Vector::Zero(count));
  nu.conservativeResizeLike(Vector::Zero(count));
}

Gaussian cavity(Gaussian marginal, Site site) {
  const double kept = 1 - site.tau * marginal.variance;
  return {(marginal.mean - site.nu * marginal.variance) / kept, marginal.variance / kept};
}

Site match_site(const Prior& prior, Gaussian cavity, double y, double residual) {
  // Written in the derivatives a and -b of log Z, the site needs no difference of two precisions,
  // and tau cannot come out negative.
  const auto [a, b] =
      prior.likelihood.slopes({cavity.mean + prior.mean, cavity.variance + residual}, y);
  const double kept = 1 - b * cavity.variance;
  return {b / kept, (a + b * cavity.mean) / kept};
}

PaddedMatrix<double> inverse_factor(PaddedMatrix<double> a) {
  std::optional inverse = inverse_cholesky(std::move(a));
  if (inverse) return std::move(*inverse);
  throw std::runtime_error("the posterior could not be factorised; lower --signal-variance");
}

Factor factorise(const Matrix& k, const Vector& tau) {
  const Vector root = tau.cwiseSqrt();
  const PaddedMatrix<double> inverse = inverse_factor_of_b(k, root);
  return {to_padded(root.asDiagonal() * inverse.view().transpose()),
          -inverse.view().diagonal().array().log().sum()};
}

EpSummary propagate_in_parallel(const Prior& prior, const Vector& signs, const Vector& residual,
                                Sites& sites,
                                const std::function<Projection(const Sites&)>& condition,
                                const EpOptions& options) {
  double step = 0.9;
  double previous = std::numeric_limits<double>::infinity();
  for (int sweep = 1; sweep <= options.max_sweeps; ++sweep) {
    const Projection at = condition(sites);
    double change = 0;
    for (Index i = 0; i < signs.size(); ++i) {
      const Site old{sites.tau[i], sites.nu[i]};
      const Site matched =
          match_site(prior, cavity({at.mean[i], at.variance[i]}, old), signs[i], residual[i]);
      change = std::max(change, distance(old, matched, at.variance[i]));
      sites.tau[i] += step * (matched.tau - old.tau);
      sites.nu[i] += step * (matched.nu - old.nu);
    }
    if (change < options.tolerance) return {.converged = true};
    if (sweep > 3 && change > 0.9 * previous) step = std::max(0.8 * step, 0.25);
    previous = change;
  }
  return {.converged = false};
}

// The evidence is that of the prior times the sites, each scaled to the mass of its tilted cavity
// (m, v), in a form that allows tau = 0:
//
//   log Z = -log|B| / 2 + nu . mu / 2
//           + sum log Z_i + log(1 + tau v) / 2 + (tau m^2 - 2 nu m - nu^2 v) / (2 (1 + tau v)).
double log_evidence(const Prior& prior, const Vector& signs, const Vector& residual,
                    const Sites& sites, const Projection& at, double half_log_det) {
  double sum = 0.5 * sites.nu.dot(at.mean) - half_log_det;
  for (Index i = 0; i < signs.size(); ++i) {
    const double tau = sites.tau[i];
    const double nu = sites.nu[i];
    const auto [m, v] = cavity({at.mean[i], at.variance[i]}, {tau, nu});
    sum += prior.likelihood.log_normaliser({m + prior.mean, v + residual[i]}, signs[i]) +
           0.5 * std::log1p(tau * v) +
           0.5 * (tau * m * m - 2 * nu * m - nu * nu * v) / (1 + tau * v);
  }
  return sum;
}

EpSummary propagate(const Prior& prior, const Matrix& k, const Vector& signs, Sites& sites,
                    const EpOptions& options) {
  const Index n = signs.size();
  if (n == 0) return {};
  if (options.parallel) {
    return propagate_in_parallel(
        prior, signs, Vector::Zero(n), sites,
        [&](const Sites& now) { return marginals_under(k, now); }, options);
  }
  RunningCovariance sigma(k, sites.tau);
  Vector column(n);
  Vector mu(n);
  for (Index i = 0; i < n; ++i) {
    sigma.column(i, column);
    mu[i] = column.dot(sites.nu);
  }

  double step = 1;
  double previous = std::numeric_limits<double>::infinity();
  for (int sweep = 1; sweep <= options.max_sweeps; ++sweep) {
    double change = 0;
    for (Index i = 0; i < n; ++i) {
      throw_if_stopped();
      sigma.column(i, column);
      const double variance = std::max(column[i], 0.0);
      const Site old{sites.tau[i], sites.nu[i]};
      const Site matched = match_site(prior, cavity({mu[i], variance}, old), signs[i]);
      change = std::max(change, distance(old, matched, variance));

      const double d_tau = step * (matched.tau - old.tau);
      const double d_nu = step * (matched.nu - old.nu);
      const double gain = 1 / (1 + d_tau * variance);
      mu += gain * (d_nu - d_tau * mu[i]) * column;
      sigma.add(-gain * d_tau, column);
      sites.tau[i] += d_tau;
      sites.nu[i] += d_nu;
    }
    if (change < options.tolerance) return {.converged = true};
    // Past the first sweeps, a change that grows means oscillation.
    if (sweep > 4 && change > previous) step = std::max(0.8 * step, 0.25);
    previous = change;
  }
  return {.converged = false};
}

}  // namespace prospect
