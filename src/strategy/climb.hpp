// From the best candidates to better points nearby, by gradient ascent on the workers.
#pragma once

#include "numerics/optimise.hpp"
#include "strategy/acquisition.hpp"

namespace prospect {

/// Climbs the strategy's score from each of the pool's rows `starts`, and returns the end points, a
/// line each. They and the box are in the model's units. The strategy must have the `smooth` trait.
/// The lookahead climbs on a weighted sample of the targets, so the ends have yet to be scored.
Matrix climb(const Acquisition& strategy, const PoolState& state, const Rows& starts,
             const Box& box, Dispatcher& dispatcher);

}  // namespace prospect
