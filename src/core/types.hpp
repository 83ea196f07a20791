#pragma once

#include <Eigen/Core>

#include "core/basics.hpp"

namespace prospect {

using Vector = Eigen::VectorXd;
/// Row-major, so that the features of one table row are contiguous.
using Matrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

/// A Matrix or a Slab, without a copy.
using MatrixView = Eigen::Ref<const Matrix>;

/// A read-only matrix that need not own its memory: see Dispatcher::publish(). Whatever has a line
/// for each row of the pool is one.
class Slab : public Eigen::Map<const Matrix> {
 public:
  /// `data` must last as long as `keeper`.
  Slab(const double* data, Index rows, Index cols, Shared<void> keeper)
      : Map(data, rows, cols), keeper_(std::move(keeper)) {}

 private:
  Shared<void> keeper_;
};

inline Shared<Slab> freeze(Matrix values) {
  const Shared<Matrix> owned = share(std::move(values));
  return share(Slab(owned->data(), owned->rows(), owned->cols(), owned));
}

}  // namespace prospect
