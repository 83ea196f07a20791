#include "numerics/cholesky.hpp"

#include <gtest/gtest.h>

#include "base/stop.hpp"

namespace prospect::test {
namespace {

/// min(i, j) + 1 is L L^T for the lower triangle of ones.
Matrix brownian(Index size) {
  return Matrix::NullaryExpr(size, size,
                             [](Index i, Index j) { return 1.0 + double(std::min(i, j)); });
}

TEST(Cholesky, HasItsClosedFormAcrossBlocks) {
  for (const Index size : {0, 1, 70, 1024, 1100}) {
    Matrix a = brownian(size);
    ASSERT_TRUE(cholesky_in_place(a));
    a.triangularView<Eigen::StrictlyUpper>().setOnes();
    EXPECT_TRUE(a.isOnes(1e-12)) << size;
  }
}

TEST(Cholesky, TheTunedInverseUndoesThePlainFactor) {
  for (const Index size : {1, 3, 9, 64, 67, 203}) {
    Matrix a = Matrix::NullaryExpr(size, size, [](Index i, Index j) {
      return std::exp(-std::abs(std::sin(double(i)) - std::sin(double(j)))) + (i == j ? 1 : 0);
    });
    PaddedMatrix<double> upper(size, size);
    upper.view() = a.triangularView<Eigen::Upper>();
    const PaddedMatrix<double> inverse = inverse_cholesky(upper).value_or(upper);
    ASSERT_TRUE(cholesky_in_place(a));
    a.triangularView<Eigen::StrictlyUpper>().setZero();
    EXPECT_TRUE(inverse.view().lazyProduct(a).isIdentity(1e-12)) << size;

    upper[size - 1][size - 1] = -1;
    EXPECT_FALSE(inverse_cholesky(upper).has_value());
  }
}

TEST(Cholesky, ReportsAnIndefiniteMatrixAndCanBeCancelled) {
  Matrix a = brownian(1100);
  a(1090, 1090) -= 2;
  EXPECT_FALSE(cholesky_in_place(a));

  const CancelToken token;
  const StopScope scope(token);
  token.cancel();
  a = brownian(1100);
  EXPECT_THROW(cholesky_in_place(a), Cancelled);
}

}  // namespace
}  // namespace prospect::test
