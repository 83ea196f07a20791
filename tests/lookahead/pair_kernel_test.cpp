// The kernel alone, on correlations that no covariance function had to produce.
#include "lookahead/pair_kernel.hpp"

#include <gtest/gtest.h>

#include "numerics/normal.hpp"
#include "support/problems.hpp"

namespace prospect::test {
namespace {

/// One row with this z, of weight 1.
RowTerms terms_at(double z, const Costs& costs) {
  return make_row_terms(Mixture(1), Role::kTarget, Matrix{{z, 0}}, costs, std::vector{1.0});
}

template <class S>
Tile<S> tile_of(const S& q, const S& x, double rho) {
  using T = typename S::Number;
  static const Rows no_self = {-1};
  return {q, x,
          [rho](Index, Index, Index, PaddedMatrix<T>& out) { out[0][0] = static_cast<T>(rho); },
          no_self};
}

double expected_gain(double target, double asked, double rho, const Costs& costs) {
  const double d = indicator_covariance(target, asked, rho);
  const double e = normal_cdf(target) - costs.threshold();
  return std::max(0.0, std::abs(d) - std::abs(e) * normal_cdf(d * e < 0 ? asked : -asked));
}

void check_pair(double z_x, double z_q, double rho, const Costs& costs) {
  const RowTerms x = terms_at(z_x, costs);
  const RowTerms q = terms_at(z_q, costs);
  const double expected = expected_gain(z_x, z_q, rho, costs);
  // At |rho| = 1, D moves by the square root of rho's last bit.
  const double tolerance = std::abs(rho) == 1 ? 1e-8 : 2e-12;
  std::vector<double> gain(1);
  std::vector<double> mirrored(1);
  screened_gains(tile_of(q, x, rho), gain);
  ASSERT_NEAR(gain[0], expected, tolerance);
  dense_gains({costs}, tile_of(q, x, rho), gain);
  ASSERT_NEAR(gain[0], expected, tolerance);

  const Matrix error{{1e-3}};
  series_gains(Loss::kCost, tile_of(expand(q, error), expand(x, error), rho), gain, mirrored);
  ASSERT_GE(gain[0], expected - 1e-16);
  ASSERT_LE(gain[0], expected + 1e-5 + 0.09 * std::pow(rho, 8));  // t^2 is at most 0.045.
  ASSERT_GE(mirrored[0], expected_gain(z_q, z_x, rho, costs) - 1e-16);
}

TEST(PairKernel, MatchesOwensTUpToPerfectCorrelation) {
  on_every_instruction_set([] {
    for (const double z_x : {-3.0, -0.84, -0.1, 0.0, 0.01, 0.6, 7.0}) {
      for (const double z_q : {-5.0, -0.6, 0.0, 0.011, 1.5}) {
        for (const double rho :
             {-1.0, -0.999, -0.4, -1e-7, 0.0, 0.02, 0.3, 0.8, 0.93, 0.9999, 1.0}) {
          SCOPED_TRACE(testing::Message() << z_x << ' ' << z_q << ' ' << rho);
          check_pair(z_x, z_q, rho, {1, 1});
          check_pair(z_x, z_q, rho, {1, 4});
        }
      }
    }
  });
}

}  // namespace
}  // namespace prospect::test
