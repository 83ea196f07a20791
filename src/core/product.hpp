// Matrix products on the widest vectors that this CPU has. Eigen's own are fixed when compiled,
// which for a portable build means SSE2; they are the plain twin.
#pragma once

#include <span>

#include "core/grid.hpp"

namespace prospect {

enum class Fill {
  kFull,
  kUpperTriangle,  ///< a[k][i] is zero for k > i, so half of the work is skipped.
};

/// c += a^T b, over the first `depth` rows of a and b. The rows of c above `from` may be left out.
void add_product(const Grid<double>& a, const Grid<double>& b, Index depth, Grid<double>& c,
                 Fill fill = Fill::kFull, Index from = 0);

/// a^T b.
Grid<double> product(const Grid<double>& a, const Grid<double>& b, Fill fill = Fill::kFull);

/// a b.
Grid<double> multiply(const Grid<double>& a, const Grid<double>& b);

/// Each x of a row becomes exp(x - shift), which must not overflow.
void exponentiate(Grid<double>& grid, Index row, double shift);

/// out[i] = peak - |x - y_i|^2 / 2, where coordinate j of y_i is points[j * out.size() + i].
void gaussian_logs(std::span<const double> x, const double* points, double peak,
                   std::span<double> out);

template <class Derived>
Grid<double> to_grid(const Eigen::MatrixBase<Derived>& matrix) {
  Grid<double> grid(matrix.rows(), matrix.cols());
  grid.view() = matrix;
  return grid;
}

}  // namespace prospect
