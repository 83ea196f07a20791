// Gaussian process regression of several outputs that share one covariance, and so one
// factorisation. An observation is f plus the noise of the prior's likelihood, and the mean is 0.
#pragma once

#include "gp/posterior.hpp"

namespace prospect {

/// The posterior of a regression, exact or sparse.
struct Regression : PosteriorCovariance {
  /// The means at x are K(x, basis) times this, which has a column for each output.
  PaddedMatrix<double> coefficients;

  [[nodiscard]] double noise_variance() const { return prior.likelihood.positive.noise_variance; }

  void fields(auto& archive) { archive(prior, basis, whitener, centre, inputs, coefficients); }
};

/// Returns the posterior given a line of `values` for each row of `inputs`, in O(n^3). If `basis`
/// names only m of the rows, it is the sparse approximation on those, in O(n m^2).
Regression regress(Prior prior, const Matrix& inputs, const Matrix& values, Rows basis);

/// Returns the exact posterior, given `k`, the prior covariance among the rows of `conditioned`'s
/// basis. It lets one k serve several amounts of noise.
Regression regress(PosteriorCovariance conditioned, PaddedMatrix<double> k, const Matrix& values);

/// Returns the mean at each observation, given all of the others (Rasmussen and Williams 2006,
/// equation 5.12), in O(n^2). The regression must be exact, and of these values.
Matrix left_out_means(const Regression& regression, const Matrix& values);

/// Some rows of a table as a regression sees them, a column each.
struct RegressionRows {
  Points<double> points;
  PaddedMatrix<double> whitened;  ///< W k.
  PaddedMatrix<double> means;     ///< The posterior means, with a line for each output.
  Vector variance;

  RegressionRows() = default;
  RegressionRows(const Regression& regression, const MatrixView& table,
                 std::span<const Index> rows);

  void fields(auto& archive) { archive(points, whitened, means, variance); }
};

/// Returns the posterior covariance between each row of `a` (down) and each row of `b` (across).
PaddedMatrix<double> covariance_between(const Regression& regression, const RegressionRows& a,
                                        const RegressionRows& b);

}  // namespace prospect
