// The vector and matrix types of the whole engine.
#pragma once

#include <Eigen/Core>
#include <span>

#include "base/basics.hpp"

namespace prospect {

using Vector = Eigen::VectorXd;
/// Row-major, so that the features of one table row are contiguous.
using Matrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

/// A Matrix or a MappedMatrix, without a copy.
using MatrixView = Eigen::Ref<const Matrix>;

/// Selects every row or column: `matrix(rows, kAll)`. Eigen 3.4 and 5 both have it under this name.
inline const auto kAll = Eigen::indexing::all;

/// A read-only matrix that need not own its memory: see Dispatcher::publish(). Every matrix with a
/// line for each row of the pool has this type, so that the ranks of a node can share it.
class MappedMatrix : public Eigen::Map<const Matrix> {
 public:
  /// `data` must last as long as `owner`.
  MappedMatrix(const double* data, Index rows, Index cols, Shared<void> owner)
      : Map(data, rows, cols), owner_(std::move(owner)) {}

 private:
  Shared<void> owner_;
};

using SharedMatrix = Shared<MappedMatrix>;

/// Returns the values of a vector, or of a matrix whose rows lie end to end.
std::span<const double> span_of(const auto& values) {
  return {values.data(), static_cast<std::size_t>(values.size())};
}

/// Moves a matrix into a SharedMatrix, which then owns it.
inline SharedMatrix freeze(Matrix values) {
  const Shared<Matrix> owned = share(std::move(values));
  return share(MappedMatrix(owned->data(), owned->rows(), owned->cols(), owned));
}

}  // namespace prospect
