// From the best candidates to better points nearby, by gradient ascent on the workers.
#pragma once

#include "numerics/optimise.hpp"
#include "strategy/acquisition.hpp"

namespace prospect {

/// Where each of `starts`, rows of the pool, ends within the box: a line each. The lookahead climbs
/// on a weighted sample of the targets, so the ends have yet to be scored.
Matrix climb(const Acquisition& strategy, const PoolState& state, const Rows& starts,
             const Box& box, Dispatcher& dispatcher);

}  // namespace prospect
