// From a strategy's scores to the rows that are asked for. A row's score is the sum over the
// classifiers, and the mean over the answers imagined for the pending rows.
#pragma once

#include "strategy/acquisition.hpp"

namespace prospect {

// Both functions need a state that has its marginals.

/// Returns the `wanted` best candidates, best first; by default all of them.
std::vector<ScoredRow> score_all(const Acquisition& strategy, const PoolState& state,
                                 Dispatcher& dispatcher,
                                 Index wanted = std::numeric_limits<Index>::max());

/// Returns up to `count` rows, each chosen with the earlier ones treated as pending. A row equal to
/// a pending one is passed over while any other remains. Where the strategy allows it, and the
/// problem is not small, a pick that has rows pending is made on a shortlist: see shortlist.hpp.
std::vector<ScoredRow> choose(const Acquisition& strategy, const PoolState& state, Index count,
                              Dispatcher& dispatcher);

}  // namespace prospect
