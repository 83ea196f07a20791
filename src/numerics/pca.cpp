#include "numerics/pca.hpp"

#include <Eigen/Eigenvalues>

#include "base/stop.hpp"
#include "numerics/product.hpp"

namespace prospect {

PrincipalAxes principal_axes(const MatrixView& rows) {
  constexpr Index kBlock = 256;
  const Eigen::RowVectorXd mean = rows.colwise().mean();
  PaddedMatrix<double> scatter(rows.cols(), rows.cols());
  for (Index first = 0; first < rows.rows(); first += kBlock) {
    throw_if_stopped();
    const PaddedMatrix<double> block =
        to_padded(rows.middleRows(first, std::min(kBlock, rows.rows() - first)).rowwise() - mean);
    add_transposed_product(block, block, block.rows(), scatter);
  }
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(Eigen::MatrixXd(scatter.view()));
  Matrix axes = solver.eigenvectors().rowwise().reverse().transpose();
  for (auto axis : axes.rowwise()) {
    if (axis.maxCoeff() < -axis.minCoeff()) axis = -axis;
  }
  return {axes, solver.eigenvalues().reverse().cwiseMax(0) / static_cast<double>(rows.rows())};
}

}  // namespace prospect
