#pragma once

#include <span>

#include "base/basics.hpp"

namespace prospect {

/// The least score that counts as tied with `best`: within 1e-9 of it, relatively. Rounding can
/// give rows that are equal by symmetry different last bits.
double tied_with(double best);

/// The positions of the `count` highest scores, best first. Ties go to the lowest position.
Rows rank(std::span<const double> scores, Index count);

/// Likewise in ascending order of position, and with only equal scores tied. O(size).
Rows highest(std::span<const double> scores, Index count);

}  // namespace prospect
