#include <gmock/gmock.h>

#include <boost/math/quadrature/gauss_kronrod.hpp>
#include <cmath>
#include <numbers>
#include <set>

#include "base/random.hpp"
#include "base/text.hpp"
#include "numerics/normal.hpp"
#include "numerics/optimise.hpp"
#include "numerics/product.hpp"
#include "numerics/ranking.hpp"
#include "support/problems.hpp"

namespace prospect::test {
namespace {

using testing::ElementsAre;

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

TEST(Product, MatchesEigenAtAwkwardSizes) {
  on_every_instruction_set([] {
    Rng rng(3);
    for (const Index size : {1, 3, 4, 5, 31, 32, 33, 129}) {
      const Matrix a = Matrix::NullaryExpr(size, size, [&] { return rng.normal(); });
      const Matrix b = Matrix::NullaryExpr(size, size + 2, [&] { return rng.normal(); });
      const Matrix upper = a.triangularView<Eigen::Upper>();
      EXPECT_LT(largest_gap(product(to_padded(a), to_padded(b)).view(), a.transpose() * b), 1e-12);
      EXPECT_LT(largest_gap(product(to_padded(upper), to_padded(b), Fill::kUpperTriangle).view(),
                            upper.transpose() * b),
                1e-12);
    }
  });
}

TEST(Random, EveryPartOfTheKeyGivesAnotherStream) {
  const std::set seeds = {stream_seed(0, "a"),    stream_seed(1, "a"),       stream_seed(0, "b"),
                          stream_seed(0, "a", 1), stream_seed(0, "a", 0, 1), stream_seed(0, "a")};
  EXPECT_EQ(seeds.size(), 5);
}

TEST(Random, SamplesAreDistinctAndUniform) {
  Rng rng(5);
  std::vector<int> last(5);
  for (int i = 0; i < 5000; ++i) {
    const Rows drawn = rng.sample(5, 3);
    ASSERT_EQ(std::set(drawn.begin(), drawn.end()).size(), 3);
    ++last.at(drawn[2]);
  }
  for (const int count : last) EXPECT_NEAR(count, 1000, 120);  // Four standard deviations.
}

TEST(Ranking, NearTiesGoToTheLowestPosition) {
  const std::vector scores = {0.5, 1.0, -HUGE_VAL, 1 + 1e-12, 1 + 1e-6, -HUGE_VAL};
  EXPECT_THAT(rank(scores, 2), ElementsAre(4, 1));
  EXPECT_THAT(rank(scores, 9), ElementsAre(4, 1, 3, 0, 2, 5));
}

TEST(Text, ANumberIsTheWholeText) {
  EXPECT_EQ(parse_number(" +1.5e2 "), 150);
  EXPECT_EQ(parse_number("1e999"), HUGE_VAL);
  for (const char* text : {"", "+", "+-1", "1x", "1 2", "0x10"})
    EXPECT_FALSE(parse_number(text)) << text;
}

TEST(Text, QuotingDisarmsEscapesAndKeepsLetters) {
  EXPECT_EQ(quote("\x1B[2J\xC3\xA9\xFF"), "'\\x1B[2J\xC3\xA9\\xFF'");
  EXPECT_EQ(quote(std::string(500, 'a')).size(), 65);
}

TEST(Maximise, KeepsTheLastGoodPointWhenTheObjectiveFails) {
  const auto hill = [](double broken_from) {
    return maximise(
        [=](std::span<const double> x, std::span<double> gradient) {
          if (x[0] > broken_from) throw std::runtime_error("broken");
          gradient[0] = 0.2 * (5 - x[0]);
          return -0.1 * (5 - x[0]) * (5 - x[0]);
        },
        {0}, {{-9}, {9}}, 1e-12, 50);
  };
  EXPECT_NEAR(hill(9).x[0], 5, 1e-6);
  EXPECT_EQ(hill(9).end, Maximum::End::kConverged);
  EXPECT_EQ(hill(3).end, Maximum::End::kFailed);
  EXPECT_THAT(hill(3).x[0], testing::AllOf(testing::Gt(0), testing::Le(3)));
}

}  // namespace
}  // namespace prospect::test
