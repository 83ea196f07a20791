#pragma once

#include "base/matrix.hpp"
#include "density/setup.hpp"

namespace prospect::density {

/// A posterior as weighted values of theta: the live cells of a grid, or particles.
struct Cloud {
  Eigen::MatrixXd thetas;  ///< Each theta is a row. They are stored parameter by parameter.
  Vector weights;          ///< They are positive, and sum to 1.
  Vector log_density;      ///< The log of the posterior density at each theta.

  [[nodiscard]] Index size() const { return weights.size(); }
  [[nodiscard]] Particles particles() const { return {thetas.data(), size()}; }
  [[nodiscard]] Vector mean() const { return thetas.transpose() * weights; }
  [[nodiscard]] Matrix covariance() const;

  /// Returns the differential entropy, in nats.
  [[nodiscard]] double entropy() const { return -weights.dot(log_density); }

  /// Returns the position of the theta of highest density. On a plateau it is the one nearest the
  /// mean.
  [[nodiscard]] Index mode() const;

  /// Returns f(theta) for each theta.
  [[nodiscard]] Vector map(const std::function<double(Values)>& f) const;

  /// Multiplies the weights by exp(logs) and normalises them, dropping the thetas that are left
  /// with no weight. Returns the log of the divisor; if that is kLogZero, nothing has changed.
  double reweight(const Vector& logs);

  /// Returns `count` positions, drawn systematically by weight from an offset in (0, 1).
  [[nodiscard]] Rows resample(Index count, double offset) const;

  void fields(auto& archive) { archive(thetas, weights, log_density); }
};

/// Returns `count` equally weighted values of theta, from quasi-random draws. `draw` sets one and
/// returns its log density.
Cloud draw_cloud(Index count, Index parameters, std::uint64_t seed,
                 const std::function<double(Draws&, std::span<double>)>& draw);

/// Returns the lower triangular L with L L^T = covariance, after a little is added to its diagonal.
Matrix cholesky_factor(Matrix covariance);

}  // namespace prospect::density
