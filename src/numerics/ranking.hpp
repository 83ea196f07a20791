// Choosing the highest scores, with a fixed rule for ties.
#pragma once

#include <span>

#include "base/basics.hpp"

namespace prospect {

/// Returns the least score that counts as tied with `best`: within 1e-9 of it, relatively. Rounding
/// can give rows that are equal by symmetry different last bits.
double tied_with(double best);

/// Returns the positions of the `count` highest scores, best first. Ties go to the lowest position.
Rows rank(std::span<const double> scores, Index count);

/// Returns the positions of the `count` highest scores in ascending order of position, in linear
/// time. Unlike in rank(), only equal scores are tied.
Rows highest(std::span<const double> scores, Index count);

}  // namespace prospect
