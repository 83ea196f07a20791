// How observations arise from the latent function f, and what is decided about it. These are two
// things: a query's answer has the likelihood's noise, and a target's class has the event's.
#pragma once

#include <cmath>

namespace prospect {

/// A normal distribution of one variable.
struct Gaussian {
  double mean;
  double variance;
};

/// The event that f plus normal noise reaches a threshold. If f is Gaussian, its probability is
/// Phi(z).
struct Event {
  double threshold = 0;
  double noise_variance = 1;

  /// Return the variance and the standard deviation of f plus the noise, given the variance of f.
  [[nodiscard]] double variance(double v) const { return noise_variance + v; }
  [[nodiscard]] double spread(double v) const { return std::sqrt(variance(v)); }

  [[nodiscard]] double z(Gaussian f) const { return (f.mean - threshold) / spread(f.variance); }

  bool operator==(const Event&) const = default;
};

/// The likelihood p(y | f) of one observation. EP needs of it only the normaliser
///
///   Z = integral of p(y | f) N(f; m, v) df
///
/// for a cavity (m, v), and two derivatives of log Z in m, as in GPML's likFunctions.m. It is the
/// probit: y is +1 if the event `positive` happens, and else -1, so Z = Phi(y z).
struct Likelihood {
  struct Slopes {
    double first;         ///< d log Z / dm.
    double minus_second;  ///< -d^2 log Z / dm^2. It lies in [0, 1 / v), so no site is negative.
  };

  Event positive{};

  /// Returns log Z for the label y, which is +1 or -1.
  [[nodiscard]] double log_normaliser(Gaussian cavity, double y) const;
  [[nodiscard]] Slopes slopes(Gaussian cavity, double y) const;
};

}  // namespace prospect
