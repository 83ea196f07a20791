// The share of the targets that are positive, as a surrogate sees it.
#pragma once

#include "model/pool_state.hpp"
#include "prospect/learner.hpp"

namespace prospect {

/// Returns the weighted share of the rows of the targets' table whose p is at least 1/2. The
/// interval holds the central 95% of the shares under joint draws of f, from all components. The
/// draws are on a sample of the doubtful rows, and count only the rows whose drawn class differs
/// from the predicted one.
Share estimate_share(const PoolState& state, Dispatcher& dispatcher);

}  // namespace prospect
