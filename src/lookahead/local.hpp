#pragma once

#include "lookahead/lookahead.hpp"
#include "parallel/dispatcher.hpp"

namespace prospect {

/// Returns the gains of the local lookahead (Fredlund 2011, section 5.2). Each candidate's gain is
/// found in a model of only the labels near it, at only the targets near it. Near means a prior
/// correlation of at least the criterion's locality, under the heaviest component and without its
/// offset.
Vector local_gains(const Lookahead& problem, Dispatcher& dispatcher);

}  // namespace prospect
