// Matrix products on the widest vectors that this CPU has. Eigen's own are fixed when compiled,
// which for a portable build means SSE2; they are the plain twin.
#pragma once

#include "numerics/padded_matrix.hpp"

namespace prospect {

/// The structure that lets a product skip work. `a` is the left factor.
enum class Fill {
  kFull,
  kUpperTriangle,  ///< a[k][i] is zero for k > i, so half of the work is skipped.
  kSymmetric,      ///< The product is symmetric, and only its upper triangle is wanted.
};

/// Adds a^T b to c, over the first `depth` rows of a and b. The rows of c before row `from` may
/// be skipped, so the caller must not rely on them.
void add_transposed_product(const PaddedMatrix<double>& a, const PaddedMatrix<double>& b,
                            Index depth, PaddedMatrix<double>& c, Fill fill = Fill::kFull,
                            Index from = 0);

/// Returns the squared norm of each column.
Vector column_norms(const PaddedMatrix<double>& a);

/// Returns a^T b.
PaddedMatrix<double> transposed_product(const PaddedMatrix<double>& a,
                                        const PaddedMatrix<double>& b, Fill fill = Fill::kFull);

/// Returns a b. It saves work for kUpperTriangle, but not for kSymmetric.
PaddedMatrix<double> multiply(const PaddedMatrix<double>& a, const PaddedMatrix<double>& b,
                              Fill fill = Fill::kFull);

}  // namespace prospect
