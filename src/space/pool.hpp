// The space whose queries are rows of a pool. These are the parts that Learner::rank() needs too.
#pragma once

#include "space/space.hpp"

namespace prospect {

/// Returns the request's state with its pending and skipped rows, for a pool's queries.
PoolState with_open_rows(const AskRequest& request);

/// Returns scored rows of a pool as picks.
std::vector<Pick> row_picks(const std::vector<ScoredRow>& rows, const PoolState& state);

}  // namespace prospect
