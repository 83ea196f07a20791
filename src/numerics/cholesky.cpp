#include "numerics/cholesky.hpp"

#include <Eigen/Cholesky>

#include "base/stop.hpp"

namespace prospect {

// This is the right-looking blocked algorithm. It checks for cancellation before each strip of
// rows, which takes well under a second.
bool cholesky_in_place(Matrix& a) {
  constexpr Index kBlock = 1024;
  constexpr Index kStrip = 64;
  for (Index first = 0; first < a.rows(); first += kBlock) {
    const Index size = std::min(kBlock, a.rows() - first);
    const Index end = first + size;
    Eigen::Ref<Matrix> diagonal = a.block(first, first, size, size);
    if (Eigen::LLT<Eigen::Ref<Matrix>>(diagonal).info() != Eigen::Success) return false;
    for (Index row = end; row < a.rows(); row += kStrip) {
      throw_if_stopped();
      const Index rows = std::min(kStrip, a.rows() - row);
      auto strip = a.block(row, first, rows, size);
      diagonal.transpose().triangularView<Eigen::Upper>().solveInPlace<Eigen::OnTheRight>(strip);
      a.block(row, end, rows, row + rows - end).noalias() -=
          strip * a.block(end, first, row + rows - end, size).transpose();
    }
  }
  return true;
}

}  // namespace prospect
