// Matrix products on the widest vectors that this CPU has. Eigen's own are fixed when compiled,
// which for a portable build means SSE2; they are the plain twin.
#pragma once

#include <span>

#include "numerics/padded_matrix.hpp"

namespace prospect {

/// Which entries of the left factor a may be other than zero.
enum class Fill {
  kFull,
  kUpperTriangle,  ///< a[k][i] is zero for k > i, so half of the work is skipped.
  kSymmetric,      ///< All may, but only the upper triangle of the product is wanted.
};

/// Adds a^T b to c, over the first `depth` rows of a and b. The rows of c above `from` may be left
/// out.
void add_product(const PaddedMatrix<double>& a, const PaddedMatrix<double>& b, Index depth,
                 PaddedMatrix<double>& c, Fill fill = Fill::kFull, Index from = 0);

/// Returns the squared norm of each column.
Vector column_norms(const PaddedMatrix<double>& a);

/// Returns a^T b.
PaddedMatrix<double> product(const PaddedMatrix<double>& a, const PaddedMatrix<double>& b,
                             Fill fill = Fill::kFull);

/// Returns a b.
PaddedMatrix<double> multiply(const PaddedMatrix<double>& a, const PaddedMatrix<double>& b,
                              Fill fill = Fill::kFull);

/// Replaces each x of a row by exp(x - shift), which must not overflow. Under exp(-700) it gives 0.
void exponentiate(PaddedMatrix<double>& grid, Index row, double shift);

/// Returns exp(x) over the sum of that in its column, for each x.
PaddedMatrix<double> softmax_columns(PaddedMatrix<double> logits);

/// Sets out[i] = peak - |x - y_i|^2 / 2, where coordinate j of y_i is points[j * out.size() + i].
void gaussian_logs(std::span<const double> x, const double* points, double peak,
                   std::span<double> out);

template <class Derived>
PaddedMatrix<double> to_padded(const Eigen::MatrixBase<Derived>& matrix) {
  PaddedMatrix<double> grid(matrix.rows(), matrix.cols());
  grid.view() = matrix;
  return grid;
}

}  // namespace prospect
