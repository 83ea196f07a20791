// From a strategy's scores to the rows that are asked for.
//
// The best K scores are near copies of each other, and do worse than random rows. So while labels
// are awaited, several possible sets of answers are imagined, and scores are averaged over them.
#pragma once

#include "strategy/step.hpp"

namespace prospect {

/// Every candidate, scored in full, best first.
std::vector<Suggestion> score_all(const Strategy& strategy, const Step& step,
                                  Dispatcher& dispatcher);

/// Up to `count` rows, each chosen with the earlier ones treated as waiting. A row equal to a
/// waiting one is passed over while any other remains.
std::vector<Suggestion> choose(const Strategy& strategy, const Step& step, Index count,
                               Dispatcher& dispatcher);

}  // namespace prospect
