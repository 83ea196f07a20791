// Cholesky factorisations that can be cancelled.
#pragma once

#include <optional>

#include "numerics/padded_matrix.hpp"

namespace prospect {

/// Replaces the lower triangle of a symmetric matrix by L, where L L^T is the matrix. Returns false
/// if it is not positive definite. It takes n^3 / 3 operations, and can be cancelled on the way.
bool cholesky_in_place(Matrix& a);

/// Returns L^-1, which is lower triangular, or nothing if `a` is not positive definite. It reads
/// only the upper triangle, and takes 2 n^3 / 3 operations on the widest vectors that this CPU has.
/// Its plain twin is cholesky_in_place() and a triangular solve.
std::optional<PaddedMatrix<double>> inverse_cholesky(PaddedMatrix<double> a);

}  // namespace prospect
