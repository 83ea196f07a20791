#pragma once

#include <Eigen/Core>

#include "base/basics.hpp"

namespace prospect {

using Vector = Eigen::VectorXd;
/// Row-major, so that the features of one table row are contiguous.
using Matrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

/// A Matrix or a MappedMatrix, without a copy.
using MatrixView = Eigen::Ref<const Matrix>;

/// Selects every row or column: `matrix(rows, kAll)`. Eigen 3.4 and 5 both have it under this name.
inline const auto kAll = Eigen::indexing::all;

/// A read-only matrix that need not own its memory: see Dispatcher::publish(). Whatever has a line
/// for each row of the pool is one.
class MappedMatrix : public Eigen::Map<const Matrix> {
 public:
  /// `data` must last as long as `keeper`.
  MappedMatrix(const double* data, Index rows, Index cols, Shared<void> keeper)
      : Map(data, rows, cols), keeper_(std::move(keeper)) {}

 private:
  Shared<void> keeper_;
};

using SharedMatrix = Shared<MappedMatrix>;

inline SharedMatrix freeze(Matrix values) {
  const Shared<Matrix> owned = share(std::move(values));
  return share(MappedMatrix(owned->data(), owned->rows(), owned->cols(), owned));
}

}  // namespace prospect
