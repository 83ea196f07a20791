// The default strategy when the goal is to find positives.
#pragma once

#include "strategy/acquisition.hpp"

namespace prospect {

std::unique_ptr<Acquisition> make_finder();

}  // namespace prospect
