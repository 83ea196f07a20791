// From a strategy's scores to the rows that are asked for. A row's score is the sum over the
// classifiers, and the mean over the answers imagined for the waiting rows.
#pragma once

#include "model/pool_state.hpp"
#include "prospect/learn.hpp"

namespace prospect {

/// The `wanted` best candidates, best first; by default all of them.
std::vector<Suggestion> score_all(const Strategy& strategy, const Step& step,
                                  Dispatcher& dispatcher,
                                  Index wanted = std::numeric_limits<Index>::max());

/// Up to `count` rows, each chosen with the earlier ones treated as waiting. A row equal to a
/// waiting one is passed over while any other remains.
std::vector<Suggestion> choose(const Strategy& strategy, const Step& step, Index count,
                               Dispatcher& dispatcher);

}  // namespace prospect
