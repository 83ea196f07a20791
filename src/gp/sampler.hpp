#pragma once

#include "base/random.hpp"
#include "gp/posterior.hpp"

namespace prospect {

/// Returns `count` joint posterior draws of f at the given rows of `table`, one to a row of the
/// result.
///
/// No m x m matrix is formed. The covariance is a pivoted Cholesky factor of rank up to 100, plus
/// independent noise for what that leaves of each variance. Every marginal is therefore exact, and
/// for up to 100 rows the whole draw is. For m rows it takes O(100 m (n + d + 100 + count)).
PaddedMatrix<double> sample_functions(const Posterior& posterior, const MatrixView& table,
                                      std::span<const Index> rows, Index count, Rng& rng);

}  // namespace prospect
