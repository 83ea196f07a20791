#include "numerics/product.hpp"

#include <gtest/gtest.h>

#include "base/random.hpp"
#include "support/problems.hpp"

namespace prospect::test {
namespace {

TEST(Product, MatchesEigenAtAwkwardSizes) {
  on_every_instruction_set([] {
    Rng rng(3);
    for (const Index size : {1, 3, 4, 5, 31, 32, 33, 129}) {
      const Matrix a = Matrix::NullaryExpr(size, size, [&] { return rng.normal(); });
      const Matrix b = Matrix::NullaryExpr(size, size + 2, [&] { return rng.normal(); });
      const Matrix upper = a.triangularView<Eigen::Upper>();
      EXPECT_LT(
          largest_gap(transposed_product(to_padded(a), to_padded(b)).view(), a.transpose() * b),
          1e-12);
      EXPECT_LT(largest_gap(
                    transposed_product(to_padded(upper), to_padded(b), Fill::kUpperTriangle).view(),
                    upper.transpose() * b),
                1e-12);
      EXPECT_LT(largest_gap(multiply(to_padded(a), to_padded(b)).view(), a * b), 1e-12);
      EXPECT_LT(largest_gap(multiply(to_padded(upper), to_padded(b), Fill::kUpperTriangle).view(),
                            upper * b),
                1e-12);
    }
  });
}

}  // namespace
}  // namespace prospect::test
