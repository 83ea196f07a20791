#include <cmath>
#include <set>

#include "study/results.hpp"
#include "study/trial.hpp"
#include "support/files.hpp"

namespace prospect::test {
namespace {

TEST(Metrics, MatchAHandWorkedCase) {
  // Of the 6 pairs, the positive row is higher in 4 and tied in 1.
  const Figures figures =
      assess(Vector{{2, 0.5, -1, 0.5, -3}}, {1, 1, 1, 0, 0}, CostMatrix::of({2, 5}));
  EXPECT_DOUBLE_EQ(figures[kAccuracy], 0.6);
  EXPECT_DOUBLE_EQ(figures[kCost], 1.4);
  EXPECT_DOUBLE_EQ(figures[kAuc], 0.75);
  EXPECT_TRUE(std::isnan(area_under_roc(Vector{{1, 2}}, Vector{{1, 1}})));
}

TEST(Metrics, MatchAHandWorkedCaseOfThreeClasses) {
  // The decisions are 0, 2, 2 and 1. The classes' own AUCs are 1, 3 / 4 and 1.
  const Figures figures = assess(Matrix{{9, 3, 0}, {0, 2, 3}, {1, 1, 4}, {2, 5, 0}}, {0, 1, 2, 1},
                                 {Matrix{{0, 1, 1}, {1, 0, 6}, {1, 1, 0}}});
  EXPECT_DOUBLE_EQ(figures[kAccuracy], 0.75);
  EXPECT_DOUBLE_EQ(figures[kCost], 1.5);
  EXPECT_DOUBLE_EQ(figures[kAuc], 2.75 / 3);
}

TEST(Metrics, SpreadPassesOverMissingRuns) {
  const Spread spread = spread_of(Vector{{4, std::nan(""), 1, 2, 9}});
  EXPECT_DOUBLE_EQ(spread.mean, 4);
  EXPECT_DOUBLE_EQ(spread.standard_error, std::sqrt(38.0 / 3 / 4));
  EXPECT_DOUBLE_EQ(spread.lower_quartile, 1.75);
  EXPECT_DOUBLE_EQ(spread.median, 3);
  EXPECT_DOUBLE_EQ(spread.upper_quartile, 5.25);
  EXPECT_NEAR(spread.half_interval / spread.standard_error, 3.182, 1e-3);  // Student's, 3 degrees.
}

TEST(Summary, MatchesAHandWorkedCase) {
  const auto curves = [](const char* name, const Matrix& m) {
    return Curves{name, {m, m, m, m, m}};
  };
  const StudyResults results{{0, 5, 10},
                             {curves("active", Matrix{{0.5, 0.8, 0.8}, {0.6, 0.9, 0.9}}),
                              curves("random", Matrix{{0.5, 0.6, 0.7}, {0.6, 0.7, 0.8}})},
                             curves("top", Matrix{{0.9}, {1.0}})};
  const StrategySummary active = summarise(results, {})[0];
  EXPECT_NEAR(active.accuracy.mean, 0.75, 1e-12);
  EXPECT_NEAR(active.accuracy.standard_error, 0.05, 1e-12);
  EXPECT_NEAR(active.gain.mean, 0.1, 1e-12);
  EXPECT_NEAR(active.gain.standard_error, 0, 1e-12);  // Pairing removes what the runs share.
  EXPECT_NEAR(active.deficiency, 2.0 / 3, 1e-12);
  EXPECT_NEAR(active.global_score, 0.5, 1e-12);
  EXPECT_EQ(active.labels_saved, 5);
  EXPECT_TRUE(std::isnan(summarise(results, 0.8)[0].labels_saved));
}

const ModelOptions kUnscaled{false, {}, {}, {}};

/// Rows whose one feature is their number. Only row 3 is positive, and row 9 has no label.
Design numbered() {
  Design design{"", 1, {Vector::LinSpaced(10, 0, 9), Rows(10)}, {}, {}, {}, 4};
  design.data.classes[3] = 1;
  design.data.classes[9] = -1;
  return design;
}

std::multiset<double> values(const Matrix& column) {
  return {column.data(), column.data() + column.size()};
}

TEST(Trial, SplitsTheLabelledRowsAndStartsFromBothClasses) {
  for (Index run = 0; run < 20; ++run) {
    const Trial trial = draw_trial(numbered(), kUnscaled, 0, run);
    std::multiset<double> all = values(*trial.pool);
    all.merge(values(*trial.test));
    EXPECT_THAT(all, testing::ElementsAre(0, 1, 2, 3, 4, 5, 6, 7, 8));
    EXPECT_NE((*trial.pool)(trial.start[0].row, 0), 3);
    EXPECT_EQ((*trial.pool)(trial.start[1].row, 0), 3);
  }
  EXPECT_NEAR(draw_trial(numbered(), {}, 0, 0).pool->mean(), 0, 1e-15);
}

TEST(Trial, CanStartColdAndTestOnFewerRows) {
  Design design = numbered();
  design.start = 0;
  design.test_size = 2;
  const Trial trial = draw_trial(design, kUnscaled, 0, 0);
  EXPECT_TRUE(trial.start.empty());
  EXPECT_EQ(trial.test->rows(), 2);
}

TEST(Trial, TakesFoldsInTurn) {
  Scratch scratch;
  Design design = numbered();
  design.folds = read_folds(scratch.write("f", "0,1,2,3\r\n\r\n3 6 7 8\r\n"), design.data);
  EXPECT_THAT(values(*draw_trial(design, kUnscaled, 0, 3).pool), testing::ElementsAre(3, 6, 7, 8));
  EXPECT_THAT(values(*draw_trial(design, kUnscaled, 0, 2).test),
              testing::ElementsAre(4, 5, 6, 7, 8));
  EXPECT_THAT(refusal([&] { read_folds(scratch.write("f", "3,4\n3,10\n"), design.data); }),
              says({"f:2", "'10'", "0 to 9"}));
  EXPECT_THAT(refusal([&] { read_folds(scratch.write("f", "1,2\n"), design.data); }),
              says({"one class"}));
}

}  // namespace
}  // namespace prospect::test
