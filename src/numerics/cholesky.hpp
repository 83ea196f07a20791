#pragma once

#include "base/matrix.hpp"

namespace prospect {

/// Replaces the lower triangle of a symmetric matrix by L, where L L^T is the matrix. Returns false
/// if it is not positive definite. It takes n^3 / 3 operations, and can be cancelled on the way.
bool cholesky_in_place(Matrix& a);

}  // namespace prospect
