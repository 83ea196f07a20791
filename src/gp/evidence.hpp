// The derivatives of the log evidence, by which hyperparameters are tuned.
#pragma once

#include "gp/posterior.hpp"

namespace prospect {

/// Returns F = alpha alpha^T - W^T W, given W^T. The log evidence changes by tr(F dK) / 2 when the
/// prior covariance K of the labelled rows changes by dK. It takes O(n^3).
Matrix evidence_sensitivity(const PaddedMatrix<double>& whitener, const Vector& alpha);

/// Returns tr(F dK) / 2 for the logarithm of each length, where K is the covariance among `inputs`
/// and F is symmetric. It takes O(n^2 d).
Vector length_gradient(const Covariance& k, const Points<double>& inputs, const Matrix& f);

/// The derivatives of a converged posterior's log evidence.
struct EvidenceGradient {
  Vector log_length_scale;
  double log_signal_sd = 0;  ///< With respect to log sqrt(nu).
  double mean = 0;
};

/// Returns the gradient. For a parameter of the covariance it is tr(F dK) / 2, because at EP's
/// fixed point the sites' own change does not count (Rasmussen and Williams 2006, equation 5.27).
/// It takes O(n^3 + n^2 d).
EvidenceGradient evidence_gradient(const Posterior& posterior);

}  // namespace prospect
