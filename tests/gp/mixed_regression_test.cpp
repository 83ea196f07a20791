#include "gp/mixed_regression.hpp"

#include <gtest/gtest.h>

#include "numerics/normal.hpp"
#include "support/problems.hpp"

namespace prospect::test {
namespace {

class Mixed : public testing::Test {
 protected:
  Prior prior{{{Vector{{0.8, 1.7}}}, 2, 1, Matern<5>()}, 0, {{0, 0.05}}, {0.3, 0}};
  Labelled data{normal_rows(12, 2, 5), Vector::Ones(12)};
  Vector values = data.inputs.col(0).array().sin() + data.inputs.col(1).array();
};

// With one sign EP is exact, so its moments are those of a cut normal.
TEST_F(Mixed, OneSignGivesTheClosedForm) {
  const Rows first = consecutive(11);
  const Rows last = {11};
  const MixedRegression before = regress_mixed(prior, data.subset(first), values(first));
  const RegressionRows cavity(before, data.inputs, last);
  values[11] = std::nan("");
  data.signs[11] = -1;
  const MixedRegression after = regress_mixed(prior, data, values);

  const double v = cavity.variance[0];
  const double spread = std::sqrt(v + 0.05 + 2e-3);
  const double z = (0.3 - cavity.means[0][0]) / spread;
  const RegressionRows at(after, data.inputs, last);
  EXPECT_NEAR(at.means[0][0], cavity.means[0][0] - v * probit_slopes(z).ratio / spread, 1e-4);
  EXPECT_NEAR(at.variance[0], v - v * v * probit_slopes(z).shrink / (spread * spread), 1e-4);
  EXPECT_NEAR(after.log_evidence, before.log_evidence + log_normal_cdf(z), 1e-6);
}

TEST_F(Mixed, TheGradientEqualsFiniteDifferences) {
  for (const Index signs : {0, 4}) {
    values.head(signs).setConstant(std::nan(""));
    const RegressionGradient gradient = evidence_gradient(regress_mixed(prior, data, values));
    const auto slope = [&](double& parameter) {
      const auto at = [&](double step) {
        parameter += step;
        return regress_mixed(prior, data, values).log_evidence;
      };
      const double up = at(1e-4);
      const double down = at(-2e-4);
      parameter += 1e-4;
      return (up - down) / 2e-4;
    };
    EXPECT_NEAR(gradient.log_length_scale[0], 0.8 * slope(prior.covariance.view.length_scale[0]),
                2e-3);
    EXPECT_NEAR(gradient.noise_variance, slope(prior.likelihood.positive.noise_variance), 2e-2);
    EXPECT_NEAR(gradient.values[7], slope(values[7]), 2e-3);
    EXPECT_NEAR(
        gradient.log_scale,
        2 * slope(prior.covariance.signal_variance) + slope(prior.covariance.offset_variance),
        2e-2);
  }
}

}  // namespace
}  // namespace prospect::test
