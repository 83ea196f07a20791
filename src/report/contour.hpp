#pragma once

#include <array>
#include <vector>

#include "base/matrix.hpp"

namespace prospect {

using Point = std::array<double, 2>;
using Polyline = std::vector<Point>;

/// Returns the lines where `field` crosses zero, by marching squares, in (row, column) coordinates.
/// Segments are joined into whole lines, so that they can be drawn dashed.
std::vector<Polyline> zero_contours(const Matrix& field);

}  // namespace prospect
