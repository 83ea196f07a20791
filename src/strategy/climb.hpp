// Gradient ascent of a strategy's score, from the best candidates to better points nearby.
#pragma once

#include "numerics/optimise.hpp"
#include "strategy/acquisition.hpp"

namespace prospect {

/// Maximises the strategy's score from each of the pool's rows `starts`, and returns the end points
/// as the rows of a matrix. They and the box are in the model's units. The strategy must have the
/// `smooth` trait. The lookahead uses only a weighted sample of the targets here, so the caller
/// must still score the end points.
Matrix climb(const Acquisition& strategy, const PoolState& state, const Rows& starts,
             const Box& box, Dispatcher& dispatcher);

}  // namespace prospect
