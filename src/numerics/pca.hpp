#pragma once

#include "base/matrix.hpp"

namespace prospect {

/// The principal components of a table.
struct PrincipalAxes {
  Matrix axes;       ///< A unit vector in each row, with its largest entry positive.
  Vector variances;  ///< The variance along each axis, the greatest first.
};

/// Returns all d principal axes of m rows, in O(m d^2 + d^3).
PrincipalAxes principal_axes(const MatrixView& rows);

}  // namespace prospect
