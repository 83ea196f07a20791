#pragma once

#include "lookahead/lookahead.hpp"
#include "parallel/dispatcher.hpp"

namespace prospect {

/// Returns each candidate's gain when EP is run again, from the present sites, for both of its
/// labels. With m targets it takes O(n^3 + m (n^2 + d)) a candidate.
Vector refit_gains(const Lookahead& problem, Dispatcher& dispatcher);

}  // namespace prospect
