// The goal of finding positives, through the library.
#include <set>

#include "model/features.hpp"
#include "prospect/learner.hpp"
#include "support/files.hpp"
#include "support/problems.hpp"

namespace prospect::test {
namespace {

/// Class 1 is the rare one beyond x0 = 1.6, and of three, class 2 is that beyond x1 = 1.6.
class Finding : public testing::Test {
 protected:
  Matrix rows = normal_rows(500, 3);
  Options options{.goal = GoalKind::kFind};

  [[nodiscard]] Index class_of(Index row, Index classes) const {
    return rows(row, 0) > 1.6 ? 1 : classes == 3 && rows(row, 1) > 1.6 ? 2 : 0;
  }

  [[nodiscard]] double all_of_class(Index value, Index classes) const {
    return static_cast<double>(std::ranges::count(
        consecutive(rows.rows()), value, [&](Index row) { return class_of(row, classes); }));
  }

  /// Buys batches of five from a cold start.
  Learner searched(Index classes, int batches) {
    Learner learner({PoolSpace{lent(rows)}, classes}, options);
    for (int batch = 0; batch < batches; ++batch) {
      for (const Pick& pick : learner.ask(5))
        learner.tell(pick.query, class_of(pick.query.rows[0], classes));
    }
    return learner;
  }
};

TEST_F(Finding, FindsNearlyAllOfARareClassFromNoLabel) {
  const Learner learner = searched(2, 12);
  const Recall recall = learner.recall();
  EXPECT_EQ(recall.found, std::ranges::count(learner.answers(), 1, &Answer::label));
  EXPECT_GE(recall.found, 0.9 * all_of_class(1, 2));
  EXPECT_LE(recall.established, static_cast<double>(recall.found) / all_of_class(1, 2));
  EXPECT_LT(recall.established, learner.recall(0.6).established);
}

TEST_F(Finding, AnswersThatReplaceTheProblemsOwnLabelsEstablishARecall) {
  const Learner searcher = searched(2, 12);
  Problem problem{PoolSpace{lent(rows)}};
  for (const Answer& answer : searcher.answers())
    problem.labels.push_back({answer.query.rows[0], answer.label});
  Learner corrected(problem, options);
  EXPECT_LT(corrected.recall().established, searcher.recall().established);
  while (!corrected.answers().empty()) corrected.undo();
  corrected.tell(searcher.answers());
  EXPECT_EQ(corrected.recall().established, searcher.recall().established);
}

TEST_F(Finding, FindsANamedClassAmongManyUnderBothModels) {
  EXPECT_THAT(refusal([&] { searched(3, 0); }), says({"--positive"}));
  options.positive_class = 2;
  for (const Multiclass model : {Multiclass::kShared, Multiclass::kOneVsRest}) {
    options.model.multiclass = model;
    EXPECT_GE(searched(3, 12).recall().found, 0.8 * all_of_class(2, 3));
  }
}

TEST_F(Finding, ABatchIsTheTopOfTheRankingWithoutPendingRowsOrCopies) {
  Learner learner = searched(2, 4);
  const std::vector<Pick> ranking = learner.rank();
  const std::vector<Pick> first = learner.ask(3);
  const std::vector<Pick> second = learner.ask(3);
  for (std::size_t i = 0; i < 6; ++i)
    EXPECT_EQ((i < 3 ? first[i] : second[i - 3]).query, ranking[i].query);

  rows.bottomRows(250) = rows.topRows(250);
  std::set<Index> distinct;
  for (const Pick& pick : searched(2, 4).ask(20)) distinct.insert(pick.query.rows[0] % 250);
  EXPECT_EQ(distinct.size(), 20);
}

TEST_F(Finding, TheRiskIsTheShareOfPositivesThatIsExpectedToBeLeft) {
  const Learner learner = searched(2, 3);
  double sum = 0;
  for (const Pick& pick : learner.rank()) sum += pick.p;
  EXPECT_NEAR(learner.risk(), sum / 485, 1e-12);
}

TEST_F(Finding, FindsDifferentPointsPastAThresholdInABox) {
  Problem problem{BoxSpace{{{-1, 1}, {-1, 1}}, {}, 2000}};
  problem.numbers = {0.05, Numbers::Side::kBelow};  // A disc of 4% of the box.
  Learner learner(std::move(problem), options);
  for (int batch = 0; batch < 15; ++batch) {
    for (const Pick& pick : learner.ask(2))
      learner.tell_value(pick.query,
                         std::pow(std::hypot(pick.query.point[0] - 0.3, pick.query.point[1]), 2));
  }
  std::vector<double> xs;
  for (const Answer& answer : learner.answers()) {
    if (answer.label == 1) xs.push_back(answer.query.point[0]);
  }
  ASSERT_GE(xs.size(), 17);
  EXPECT_GT(std::ranges::max(xs) - std::ranges::min(xs), 0.1);
}

TEST_F(Finding, RefusesOtherTargets) {
  EXPECT_THAT(
      refusal([&] { Learner({.space = PoolSpace{lent(rows)}, .targets = lent(rows)}, options); }),
      says({"--targets"}));
}

}  // namespace
}  // namespace prospect::test
