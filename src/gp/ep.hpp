// Expectation propagation, which replaces each likelihood term by a Gaussian site.
// Notation follows Rasmussen and Williams (2006), section 3.6. All moments here are of f - mean.
#pragma once

#include <functional>

#include "gp/prior.hpp"
#include "numerics/padded_matrix.hpp"

namespace prospect {

/// The Gaussians exp(-tau f^2 / 2 + nu f) that stand in for the likelihood terms, one for each
/// label.
struct Sites {
  Vector tau;
  Vector nu;

  /// Keeps the first `count` sites. Any new ones have tau = nu = 0, and so carry no information.
  void resize(Index count);

  void fields(auto& archive) { archive(tau, nu); }
};

/// One entry of Sites.
struct Site {
  double tau;
  double nu;
};

/// Returns the cavity distribution, which is a marginal of f with its own site divided out.
Gaussian cavity(Gaussian marginal, Site site);

/// Returns the site that gives cavity x site the moments of cavity x p(y | f + prior mean),
/// where the label sees f through extra noise of variance `residual`.
Site match_site(const Prior& prior, Gaussian cavity, double y, double residual = 0);

/// The posterior mean and variance of f at some rows.
struct Projection {
  Vector mean;
  Vector variance;
};

/// Returns inverse_cholesky(a). Throws std::runtime_error if `a` is not positive definite, which
/// rounding can cause.
PaddedMatrix<double> inverse_factor(PaddedMatrix<double> a);

/// The factor W = L^-1 S^1/2, which is lower triangular. Here
///
///   L L^T = B = I + S^1/2 K S^1/2,    S = diag(tau),
///
/// and the posterior covariance is K - (W K)^T (W K). B's eigenvalues are at least 1, so repeated
/// rows need no jitter.
struct Factor {
  PaddedMatrix<double> whitener;  ///< W^T.
  double half_log_det = 0;        ///< log |B| / 2.
};

/// Returns W for the prior covariance `k` of the labelled rows, in O(n^3).
Factor factorise(const Matrix& k, const Vector& tau);

struct EpOptions {
  int max_sweeps = 300;
  /// EP stops once no site changes by this much in a sweep, in units of its marginal. The evidence
  /// would not do: it is stationary at the fixed point, and settles while variances are still off
  /// by 1e-3.
  double tolerance = 1e-10;
  /// Whether a sweep updates all sites at once. Each is then one factorisation, which is much
  /// faster for many labels, but it takes more sweeps to reach a tight tolerance.
  bool parallel = false;
  /// If this is positive, the posterior is sparse, with so many inducing rows: see sparse.hpp.
  Index inducing = 0;
};

/// This tolerance is enough to compare evidences, whose error is of the order of its square.
constexpr EpOptions kRoughEp{.tolerance = 1e-2};

/// How a run of EP ended.
struct EpSummary {
  bool converged = true;  ///< It is false if EP ran out of sweeps.
};

/// Runs EP on the labels `signs`, whose rows have the prior covariance `k`. `sites` has an entry
/// for each label, may be a warm start, and is refined in place. A sweep takes O(n^3). Running out
/// of sweeps is reported in the summary, and is no error.
EpSummary propagate(const Prior& prior, const Matrix& k, const Vector& signs, Sites& sites,
                    const EpOptions& options = {});

/// Runs damped parallel EP (van Gerven et al. 2009) on any Gaussian model, of which `condition`
/// gives the marginals under some sites. Label i sees its latent value through extra noise of
/// variance residual[i].
EpSummary propagate_in_parallel(const Prior& prior, const Vector& signs, const Vector& residual,
                                Sites& sites,
                                const std::function<Projection(const Sites&)>& condition,
                                const EpOptions& options);

/// Returns EP's approximation to log p(signs), given the marginals `at` under these sites, and
/// log |B| / 2.
double log_evidence(const Prior& prior, const Vector& signs, const Vector& residual,
                    const Sites& sites, const Projection& at, double half_log_det);

}  // namespace prospect
