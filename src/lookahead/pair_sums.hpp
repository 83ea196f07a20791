// The pair kernels over all tiles, on all ranks. A rank holds a few dozen panels at a time.
#pragma once

#include "lookahead/lookahead.hpp"
#include "parallel/dispatcher.hpp"

namespace prospect {

/// Each candidate's gain under the joint or the site update, in double precision.
Vector pair_gains(const Lookahead& problem, Dispatcher& dispatcher);

/// Whether single precision can resolve the model's correlations. The two below are slack or noisy
/// otherwise.
bool resolves_in_float(const Lookahead& problem);

inline bool resolve_in_float(const std::vector<Lookahead>& problems) {
  return std::ranges::all_of(problems, resolves_in_float);
}

/// For each candidate, a number that its gain under the joint update cannot exceed; not for the log
/// loss. The series, single precision and the symmetry of D make this ten times as fast.
Vector gain_bounds(const Lookahead& problem, Dispatcher& dispatcher);

/// Likewise for any loss, but only close to the gain. A row of the larger set costs O(n d) to
/// prepare, not O(n^2).
Vector gain_estimates(const Lookahead& problem, Dispatcher& dispatcher);

}  // namespace prospect
