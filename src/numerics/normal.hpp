// The standard normal density N and distribution Phi, safe in the tails.
#pragma once

namespace prospect {

double normal_pdf(double z);

/// Returns Phi(z). For 1 - Phi(z) call it with -z, which keeps the tail's digits.
double normal_cdf(double z);

double log_normal_cdf(double z);

/// Returns the z with Phi(z) = p, for p in (0, 1).
double normal_quantile(double p);

/// The derivatives of log Phi(z), from which every probit update follows.
struct ProbitSlopes {
  double ratio;   ///< The first derivative, r = N(z) / Phi(z).
  double shrink;  ///< Minus the second derivative, r (z + r). It lies in [0, 1).
};
ProbitSlopes probit_slopes(double z);

/// Returns -p log2 p - q log2 q, given both p and q = 1 - p.
double entropy_bits(double p, double q);

/// Returns Phi2(a, b; rho) - Phi(a) Phi(b): the covariance of the events X < a and Y < b for
/// standard normals of correlation rho. It uses Owen's T function, and its absolute error is about
/// 1e-16.
double indicator_covariance(double a, double b, double rho);

}  // namespace prospect
