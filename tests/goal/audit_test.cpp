#include "goal/audit.hpp"

#include <boost/math/distributions/binomial.hpp>

#include "support/files.hpp"

namespace prospect::test {
namespace {

double chance(double hits, double rows, double p) {
  return pdf(boost::math::binomial(rows, p), hits);
}

TEST(Intervals, OfAShareHaveTheClosedFormsAndTheirCoverage) {
  EXPECT_NEAR(binomial_share(0, 20, 0.05).high, 1 - std::pow(0.025, 1.0 / 20), 1e-12);
  EXPECT_NEAR(binomial_share(20, 20, 0.05).low, std::pow(0.025, 1.0 / 20), 1e-12);
  const Estimate some = binomial_share(7, 20, 0.05);
  EXPECT_NEAR(cdf(boost::math::binomial(20, some.high), 7), 0.025, 1e-12);
  EXPECT_NEAR(cdf(boost::math::binomial(20, some.low), 6), 0.975, 1e-12);
  EXPECT_TRUE(std::isnan(binomial_share(0, 0, 0.05).value));
}

TEST(Intervals, OfUnequalCostsHoldTheTruthOverAllOutcomes) {
  constexpr int kRows = 25;
  const CostMatrix costs = CostMatrix::of({1, 8});
  for (const auto& [alarm, miss] : {std::pair(0.2, 0.01), {0.02, 0.1}, {0.3, 0.3}}) {
    const double truth = alarm + 8 * miss;
    double coverage = 0;
    for (int i = 0; i <= kRows; ++i) {
      for (int j = 0; i + j <= kRows; ++j) {
        const double alarms = i;
        const double misses = j;
        const Estimate cost =
            mean_cost(Matrix{{kRows - alarms - misses, alarms}, {misses, 0}}, costs, 0.05);
        ASSERT_NEAR(cost.value, (alarms + 8 * misses) / kRows, 1e-12);
        if (cost.low <= truth && truth <= cost.high)
          coverage +=
              chance(alarms, kRows, alarm) * chance(misses, kRows - alarms, miss / (1 - alarm));
      }
    }
    EXPECT_GE(coverage, 0.95);
  }
}

TEST(Audit, TalliesWhatHappenedAndWhatWasExpected) {
  const Predictions at{2, {0.9, 0.1, 0.3, 0.7, 0, 1, 0.5, 0.5}, {0, 1, 1, 1}};
  const Audit audit = Audit::of(at, std::vector<Label>{{0, 0}, {1, 0}, {2, 1}});
  EXPECT_EQ(audit.confusion, (Matrix{{1, 1}, {0, 1}}));
  EXPECT_TRUE(audit.expected.isApprox(Matrix{{0.9, 0.3}, {0.1, 1.7}}));
  EXPECT_EQ(audit.calibration.row(9), Eigen::RowVector3d(1, 1, 1));
  EXPECT_EQ(audit.calibration.row(1), Eigen::RowVector3d(1, 0.1, 0));
}

TEST(Audit, MetricsOfManyClassesAreMeansOverThoseThatHaveRows) {
  const Matrix confusion{{8, 2, 0}, {1, 3, 0}, {1, 0, 0}};
  std::map<std::string, double> values;
  for (const AuditMetric& metric : audit_metrics({"a", "b", "c"}, CostMatrix::zero_one(3)))
    values[metric.name] = metric.of(confusion, 0.05).value;
  EXPECT_DOUBLE_EQ(values["accuracy"], 11.0 / 15);
  EXPECT_DOUBLE_EQ(values["cost"], 4.0 / 15);
  EXPECT_DOUBLE_EQ(values["precision"], (0.8 + 0.6) / 2);
  EXPECT_DOUBLE_EQ(values["recall"], (0.8 + 0.75) / 3);
  EXPECT_DOUBLE_EQ(values["recall_b"], 0.75);
  EXPECT_TRUE(std::isnan(values["precision_c"]));
}

TEST(Audit, TheRowsForAWidthAreNearThoseOfTheNormalApproximation) {
  const AuditMetric accuracy = audit_metrics({"0", "1"}, {})[0];
  const Matrix confusion{{40, 10}, {10, 40}};
  EXPECT_NEAR(100 + accuracy.more_rows(confusion, 0.05, 0.02), std::pow(1.96 * 0.4 / 0.01, 2), 120);
  EXPECT_EQ(accuracy.more_rows(confusion, 0.05, 0.2), 0);
}

TEST(Audit, AllLooksTogetherSpendNoMoreThanAlpha) {
  double sum = 0;
  for (Index rows = 0; rows < 100'000; ++rows) sum += share_of_look(rows);
  EXPECT_LT(sum, 1);
  EXPECT_GT(sum, 0.85);
  EXPECT_DOUBLE_EQ(share_of_look(16), 1.0 / 6);
}

}  // namespace
}  // namespace prospect::test
