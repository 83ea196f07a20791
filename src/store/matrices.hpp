// Conversions between Eigen's matrices and a Document's arrays.
#pragma once

#include "base/matrix.hpp"
#include "store/store.hpp"

namespace prospect {

inline Array<double> to_array(const Matrix& values) {
  return {{values.data(), values.data() + values.size()}, values.rows(), values.cols()};
}

/// Returns the array as a matrix. A list becomes one column.
inline Matrix to_matrix(const Array<double>& array) {
  return Eigen::Map<const Matrix>(array.values.data(), array.rows,
                                  array.columns < 0 ? 1 : array.columns);
}

}  // namespace prospect
