// Exponentials and Gaussian log densities of many numbers, on the widest vectors that this CPU has.
#pragma once

#include <span>

#include "numerics/padded_matrix.hpp"

namespace prospect {

/// Replaces each x in one row by exp(x - shift), which must not overflow. A result below exp(-700)
/// becomes 0.
void exponentiate(PaddedMatrix<double>& matrix, Index row, double shift);

/// Returns the softmax of each column: exp(x) divided by the sum of exp over the column of x.
PaddedMatrix<double> softmax_columns(PaddedMatrix<double> logits);

/// Sets out[i] = peak - |x - y_i|^2 / 2, where coordinate j of y_i is points[j * out.size() + i].
void gaussian_logs(std::span<const double> x, const double* points, double peak,
                   std::span<double> out);

}  // namespace prospect
