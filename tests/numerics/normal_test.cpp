#include "numerics/normal.hpp"

#include <gtest/gtest.h>

#include <boost/math/quadrature/gauss_kronrod.hpp>
#include <cmath>
#include <numbers>

namespace prospect::test {
namespace {

TEST(Normal, SlopesMatchLongDoubleOnBothSidesOfTheTail) {
  for (const long double z : {-100.0L, -38.0L, -6.001L, -5.999L, -1.0L, 0.0L, 3.0L, 9.0L}) {
    const long double cdf = std::erfc(-z / std::numbers::sqrt2_v<long double>) / 2;
    const long double r =
        std::exp(-z * z / 2) / std::sqrt(2 * std::numbers::pi_v<long double>) / cdf;
    const auto [ratio, shrink] = probit_slopes(static_cast<double>(z));
    EXPECT_NEAR(static_cast<double>(ratio / r), 1, 1e-13) << z;
    EXPECT_NEAR(static_cast<double>(shrink / (r * (z + r))), 1, 1e-11) << z;
    EXPECT_NEAR(log_normal_cdf(static_cast<double>(z)), static_cast<double>(std::log(cdf)), 1e-11);
  }
}

TEST(Normal, IndicatorCovarianceMatchesSheppardsIntegral) {
  for (const double a : {-4.0, -0.7, 0.0, 1e-30, 1.3}) {
    for (const double b : {-1.0, 0.0, 0.2, 5.0}) {
      for (const double rho : {-1.0, -0.9999, -0.5, 0.0, 0.1, 0.93, 0.9999, 1.0}) {
        const auto height = [&](double t) {
          return std::exp(-std::pow((a - b * std::sin(t)) / std::cos(t), 2) / 2 - b * b / 2);
        };
        const double expected = boost::math::quadrature::gauss_kronrod<double, 31>::integrate(
            height, 0, std::asin(rho), 12, 1e-13);
        EXPECT_NEAR(indicator_covariance(a, b, rho), expected / (2 * std::numbers::pi), 1e-12)
            << a << ' ' << b << ' ' << rho;
      }
    }
  }
}

}  // namespace
}  // namespace prospect::test
