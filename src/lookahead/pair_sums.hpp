// The pair kernel over all tiles, on all ranks. Memory is O(m (n + d)).
#pragma once

#include "lookahead/problem.hpp"
#include "parallel/dispatcher.hpp"

namespace prospect {

/// Each candidate's gain under the joint or the site update, in double precision.
Vector pair_gains(const Lookahead& problem, Dispatcher& dispatcher);

/// Whether gain_bounds() serves this problem: the joint update, the cost loss, and a model that
/// single precision can resolve.
bool can_bound(const Lookahead& problem);

/// For each candidate, a number that its gain cannot exceed. Single precision and the symmetry of
/// D make this several times as fast as pair_gains().
Vector gain_bounds(const Lookahead& problem, Dispatcher& dispatcher);

}  // namespace prospect
