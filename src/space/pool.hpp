// The space whose queries are rows of a pool. These are the parts that Learner::rank() needs too.
#pragma once

#include "space/space.hpp"

namespace prospect {

/// Returns a copy of the request's state in which the pending queries are pending rows, and the
/// skipped ones are excluded.
PoolState with_open_rows(const AskRequest& request);

/// Returns scored rows of a pool as picks.
std::vector<Pick> row_picks(const std::vector<ScoredRow>& rows, const PoolState& state);

}  // namespace prospect
