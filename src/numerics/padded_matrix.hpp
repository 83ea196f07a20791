#pragma once

#include <boost/align/aligned_allocator.hpp>
#include <vector>

#include "base/matrix.hpp"

namespace prospect {

/// A row-major array laid out for vector code. Each row starts on a cache line, and both sizes are
/// padded to whole register blocks, so loops need no remainder. It starts as zeros.
template <class T>
class PaddedMatrix {
 public:
  using Dense = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
  template <class M>
  using View = Eigen::Map<M, Eigen::Unaligned, Eigen::OuterStride<>>;

  PaddedMatrix() = default;
  /// Each row gets one spare cache line, so that a column does not map to a single cache set.
  PaddedMatrix(Index rows, Index cols)
      : rows_(rows),
        cols_(cols),
        stride_(divide_up(cols, kBlockColumns) * kBlockColumns + kCacheLine / Index{sizeof(T)}),
        values_(divide_up(rows, kBlockRows) * kBlockRows * stride_) {}

  [[nodiscard]] Index rows() const { return rows_; }
  [[nodiscard]] Index cols() const { return cols_; }
  [[nodiscard]] Index stride() const { return stride_; }

  T* operator[](Index row) { return values_.data() + row * stride_; }
  const T* operator[](Index row) const { return values_.data() + row * stride_; }

  View<Dense> view() { return {values_.data(), rows_, cols_, Eigen::OuterStride<>(stride_)}; }
  [[nodiscard]] View<const Dense> view() const {
    return {values_.data(), rows_, cols_, Eigen::OuterStride<>(stride_)};
  }

  template <class U>
  [[nodiscard]] PaddedMatrix<U> cast() const {
    PaddedMatrix<U> converted(rows_, cols_);
    converted.view() = view().template cast<U>();
    return converted;
  }

  void fields(auto& archive) { archive(rows_, cols_, stride_, values_); }

 private:
  static constexpr Index kCacheLine = 64;
  static constexpr Index kBlockRows = 4;
  static constexpr Index kBlockColumns = 4 * kCacheLine / Index{sizeof(T)};

  Index rows_ = 0;
  Index cols_ = 0;
  Index stride_ = 0;
  std::vector<T, boost::alignment::aligned_allocator<T, kCacheLine>> values_;
};

/// Evaluates an Eigen expression into a new PaddedMatrix.
template <class Derived>
PaddedMatrix<double> to_padded(const Eigen::MatrixBase<Derived>& matrix) {
  PaddedMatrix<double> padded(matrix.rows(), matrix.cols());
  padded.view() = matrix;
  return padded;
}

}  // namespace prospect
