#include "gp/ep.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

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
        product(to_padded(factorise(k, tau).whitener.transpose()), sigma_, Fill::kUpperTriangle);
    add_product(to_padded(-v.view()), v, v.rows(), sigma_);
  }

  void column(Index i, Vector& out) const {
    out = sigma_.view().row(i);
    for (Index j = 0; j < held_; ++j) out += scaled_[j][i] * columns_.view().row(j).transpose();
  }

  /// sigma += weight u u^T.
  void add(double weight, const Vector& u) {
    columns_.view().row(held_) = u;
    scaled_.view().row(held_) = weight * u;
    if (++held_ < kHeld) return;
    add_product(scaled_, columns_, held_, sigma_);
    held_ = 0;
  }

 private:
  static constexpr Index kHeld = 16;

  PaddedMatrix<double> sigma_;
  PaddedMatrix<double> columns_;
  PaddedMatrix<double> scaled_;
  Index held_ = 0;
};

}  // namespace

void Sites::resize(Index count) {
  tau.conservativeResizeLike(Vector::Zero(count));
  nu.conservativeResizeLike(Vector::Zero(count));
}

Gaussian cavity(Gaussian marginal, Site site) {
  const double kept = 1 - site.tau * marginal.variance;
  return {(marginal.mean - site.nu * marginal.variance) / kept, marginal.variance / kept};
}

Site match_site(const Prior& prior, Gaussian cavity, double y) {
  // Written in the derivatives a and -b of log Z, the site needs no difference of two precisions,
  // and tau cannot come out negative.
  const auto [a, b] = prior.likelihood.slopes({cavity.mean + prior.mean, cavity.variance}, y);
  const double kept = 1 - b * cavity.variance;
  return {b / kept, (a + b * cavity.mean) / kept};
}

Factor factorise(const Matrix& k, const Vector& tau) {
  const Vector root = tau.cwiseSqrt();
  Matrix b = root.asDiagonal() * k * root.asDiagonal();
  b.diagonal().array() += 1;
  if (!cholesky_in_place(b)) {
    throw std::runtime_error("the posterior could not be factorised; lower --signal-variance");
  }
  // W is triangular too, so a block of its columns needs only the part of L from there down.
  constexpr Index kBlock = 48;
  Factor factor{root.asDiagonal(), b.diagonal().array().log().sum()};
  for (Index first = 0; first < k.rows(); first += kBlock) {
    throw_if_stopped();
    const Index below = k.rows() - first;
    b.bottomRightCorner(below, below)
        .triangularView<Eigen::Lower>()
        .solveInPlace(factor.whitener.block(first, first, below, std::min(kBlock, below)));
  }
  return factor;
}

EpSummary propagate(const Prior& prior, const Matrix& k, const Vector& signs, Sites& sites,
                    const EpOptions& options) {
  const Index n = signs.size();
  if (n == 0) return {};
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
      change = std::max({change, std::abs(matched.tau - old.tau) * variance,
                         std::abs(matched.nu - old.nu) * std::sqrt(variance)});

      const double d_tau = step * (matched.tau - old.tau);
      const double d_nu = step * (matched.nu - old.nu);
      const double gain = 1 / (1 + d_tau * variance);
      mu += gain * (d_nu - d_tau * mu[i]) * column;
      sigma.add(-gain * d_tau, column);
      sites.tau[i] += d_tau;
      sites.nu[i] += d_nu;
    }
    if (change < options.tolerance) return {sweep, true};
    // Past the first sweeps, a change that grows means oscillation.
    if (sweep > 4 && change > previous) step = std::max(0.8 * step, 0.25);
    previous = change;
  }
  return {options.max_sweeps, false};
}

}  // namespace prospect
