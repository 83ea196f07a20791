// The pair kernels over all tiles, on all ranks. A rank holds a few dozen panels at a time.
#pragma once

#include "lookahead/lookahead.hpp"
#include "parallel/dispatcher.hpp"

namespace prospect {

/// Returns each candidate's gain under the joint or the site update, in double precision.
Vector pair_gains(const Lookahead& problem, Dispatcher& dispatcher);

/// Returns whether single precision can resolve the correlations of every problem's model. If it
/// cannot, gain_bounds() is slack and gain_estimates() is noisy. It never can for a model of pairs.
bool resolve_in_float(const std::vector<Lookahead>& problems);

/// Returns, for each candidate, a number that its gain under the joint update cannot exceed. The
/// criterion must have has_bounds(). The series, single precision and the symmetry of D make this
/// ten times as fast as pair_gains().
Vector gain_bounds(const Lookahead& problem, Dispatcher& dispatcher);

/// Returns an estimate of each candidate's gain under the joint update, for any loss. It comes from
/// the same series, but is no bound. A row of the larger set costs O(n d) to prepare, not O(n^2).
Vector gain_estimates(const Lookahead& problem, Dispatcher& dispatcher);

}  // namespace prospect
