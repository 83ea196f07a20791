#include "gp/regression.hpp"

#include <gtest/gtest.h>

#include <Eigen/Cholesky>

#include "support/problems.hpp"

namespace prospect::test {
namespace {

class SharedRegression : public testing::Test {
 protected:
  static constexpr double kNoise = 0.1;
  Prior prior{.covariance = {{Vector::Constant(2, 1.5)}, 2, 0.5}, .likelihood = {{0, kNoise}}};
  Matrix inputs = normal_rows(131, 2);
  Matrix values = (inputs * Matrix{{1, 0, 2}, {0, 1, -1}}).array().sin();
  Matrix rows = normal_rows(37, 2, 2);
  Rows all = consecutive(37);
};

TEST_F(SharedRegression, MatchesTheClosedForm) {
  const Covariance& k = prior.covariance;
  const Matrix cross = plain_covariance(k, inputs, rows);
  const Matrix solved = (plain_covariance(k, inputs, inputs) + kNoise * Matrix::Identity(131, 131))
                            .llt()
                            .solve(cross);
  const Matrix covariance = plain_covariance(k, rows, rows) - cross.transpose() * solved;
  on_every_instruction_set([&] {
    const Regression regression = regress(prior, inputs, values, consecutive(131));
    const RegressionRows at(regression, rows, all);
    EXPECT_LT(largest_gap(at.means.view(), values.transpose() * solved), 1e-11);
    EXPECT_LT(largest_gap(at.variance, covariance.diagonal()), 1e-11);
    EXPECT_LT(largest_gap(covariance_between(regression, at, at).view(), covariance), 1e-11);
  });
}

TEST_F(SharedRegression, ALeftOutMeanEqualsARefitWithoutThatRow) {
  const Matrix means = left_out_means(regress(prior, inputs, values, consecutive(131)), values);
  for (const Index row : {0, 64, 130}) {
    const Rows others = without(consecutive(131), {row});
    const Regression refit =
        regress(prior, inputs(others, kAll), values(others, kAll), consecutive(130));
    EXPECT_LT(largest_gap(RegressionRows(refit, inputs, Rows{row}).means.view().transpose(),
                          means.row(row)),
              1e-11);
  }
}

TEST_F(SharedRegression, EnoughInducingRowsGiveTheExactPosteriorAndTooFewDoNot) {
  const RegressionRows exact(regress(prior, inputs, values, consecutive(131)), inputs, all);
  const RegressionRows sparse(regress(prior, inputs, values, consecutive(90)), inputs, all);
  const RegressionRows coarse(regress(prior, inputs, values, consecutive(4)), inputs, all);
  EXPECT_LT(largest_gap(sparse.means.view(), exact.means.view()), 0.02);
  EXPECT_LT(largest_gap(sparse.variance, exact.variance), 0.002);
  EXPECT_GT(largest_gap(coarse.means.view(), exact.means.view()), 0.2);
}

}  // namespace
}  // namespace prospect::test
