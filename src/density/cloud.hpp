#pragma once

#include "base/matrix.hpp"
#include "density/setup.hpp"

namespace prospect::density {

/// A posterior as weighted values of theta: the live cells of a grid, or particles.
struct Cloud {
  Eigen::MatrixXd thetas;  ///< A row each, stored parameter by parameter.
  Vector weights;          ///< Positive, summing to 1.
  Vector log_density;      ///< The posterior's, at each.

  [[nodiscard]] Index size() const { return weights.size(); }
  [[nodiscard]] Particles particles() const { return {thetas.data(), size()}; }
  [[nodiscard]] Vector mean() const { return thetas.transpose() * weights; }
  [[nodiscard]] Matrix covariance() const;

  /// Differential, in nats.
  [[nodiscard]] double entropy() const { return -weights.dot(log_density); }

  /// The one of highest density; on a plateau, the one nearest the mean.
  [[nodiscard]] Index mode() const;

  /// f(theta) for each.
  [[nodiscard]] Vector map(const std::function<double(Values)>& f) const;

  /// Multiplies by exp(logs) and normalises, dropping those left with no weight. Returns the log of
  /// the divisor; if that is kLogZero, nothing has changed.
  double reweight(const Vector& logs);

  /// `count` positions, drawn systematically by weight from an offset in (0, 1).
  [[nodiscard]] Rows resample(Index count, double offset) const;

  void fields(auto& archive) { archive(thetas, weights, log_density); }
};

/// `count` equally weighted values. `draw` sets one and returns its log density.
Cloud draw_cloud(Index count, Index parameters, std::uint64_t seed,
                 const std::function<double(Draws&, std::span<double>)>& draw);

/// The L with L L^T = covariance, after a little is added to its diagonal.
Matrix root_of(Matrix covariance);

}  // namespace prospect::density
