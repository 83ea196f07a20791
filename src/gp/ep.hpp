// Expectation propagation, which replaces each likelihood term by a Gaussian site.
// Notation follows Rasmussen and Williams (2006), section 3.6. All moments here are of f - mean.
#pragma once

#include "gp/prior.hpp"

namespace prospect {

/// Each likelihood term's Gaussian stand-in, exp(-tau f^2 / 2 + nu f).
struct Sites {
  Vector tau;
  Vector nu;

  /// Keeps the present sites; new ones say nothing.
  void resize(Index count);

  void fields(auto& archive) { archive(tau, nu); }
};

struct Site {
  double tau;
  double nu;
};

/// A marginal with its own site divided out.
Gaussian cavity(Gaussian marginal, Site site);

/// Returns the site that gives cavity x site the moments of cavity x p(y | f + prior mean).
Site match_site(const Prior& prior, Gaussian cavity, double y);

/// W = L^-1 S^1/2, lower triangular, where L L^T = B = I + S^1/2 K S^1/2 and S = diag(tau). Then
/// the posterior covariance is K - (W K)^T (W K). B's eigenvalues are at least 1, so repeated rows
/// need no jitter. O(n^3).
struct Factor {
  Matrix whitener;
  double half_log_det = 0;  ///< Of B.
};
Factor factorise(const Matrix& k, const Vector& tau);

struct EpOptions {
  int max_sweeps = 300;
  /// On the largest change of a site in a sweep, in units of its marginal. The evidence would not
  /// do: it is stationary at the fixed point, and settles while variances are still off by 1e-3.
  double tolerance = 1e-10;
};

/// Enough to compare evidences, whose error is of the order of its square.
constexpr EpOptions kRoughEp{.tolerance = 1e-2};

struct EpSummary {
  int sweeps = 0;
  bool converged = true;
};

/// Refines `sites`, which may be a warm start, one at a time. O(n^3) a sweep.
EpSummary propagate(const Prior& prior, const Matrix& k, const Vector& signs, Sites& sites,
                    const EpOptions& options = {});

}  // namespace prospect
