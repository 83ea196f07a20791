#pragma once

#include "lookahead/lookahead.hpp"
#include "parallel/dispatcher.hpp"

namespace prospect {

/// Returns each candidate's gain, straight from the definitions, one pair at a time in double
/// precision. It is the plain twin of pair_gains() and refit_gains(): it shares neither tiles,
/// screen, quadrature nor warm start with them.
Vector reference_gains(const Lookahead& problem, Dispatcher& dispatcher);

}  // namespace prospect
