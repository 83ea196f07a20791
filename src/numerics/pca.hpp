#pragma once

#include "base/matrix.hpp"

namespace prospect {

struct PrincipalAxes {
  Matrix axes;       ///< A unit vector in each row, with its largest entry positive.
  Vector variances;  ///< Along each, greatest first.
};

/// O(m d^2 + d^3).
PrincipalAxes principal_axes(const MatrixView& rows);

}  // namespace prospect
