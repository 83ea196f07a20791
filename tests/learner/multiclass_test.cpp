// The shared model of many classes, against brute force and through the Learner.
#include <gmock/gmock.h>

#include <set>

#include "lookahead/doubt.hpp"
#include "model/features.hpp"
#include "model/fitted_model.hpp"
#include "prospect/learner.hpp"
#include "support/problems.hpp"

namespace prospect::test {
namespace {

class SharedModel : public testing::Test {
 protected:
  static constexpr Index kRows = 120;
  static constexpr Index kClasses = 4;
  Matrix rows = normal_rows(kRows, 3);

  /// Row r is of class r mod 4, and the classes overlap a little.
  SharedModel() {
    for (Index row = 0; row < kRows; ++row) rows(row, row % 2) += row % kClasses < 2 ? 2.5 : -2.5;
  }

  [[nodiscard]] Problem problem(Index labels, Index classes = kClasses) const {
    Problem made{PoolSpace{lent(rows)}, classes};
    for (Index row = 0; row < labels; ++row) made.labels.push_back({row, row % kClasses});
    return made;
  }

  static Rows picked(const std::vector<Pick>& picks) {
    Rows all;
    for (const Pick& pick : picks) all.push_back(pick.query.rows[0]);
    return all;
  }

  static bool is_shared(const Learner& learner) {
    return learner.model().fitted().multiclass != nullptr;
  }
};

TEST_F(SharedModel, AScoreIsTheDoubtWeightedVarianceThatARefitRemoves) {
  const Learner learner(problem(14));
  const Model model = learner.model();
  const auto weighted_variance = [&, now = learner.predict()](const Model& under) {
    const Predictions at = under.predict(lent(rows));
    double sum = 0;
    for (Index row = 14; row < kRows; ++row) {
      std::vector<double> p(now.of(row).begin(), now.of(row).end());
      std::ranges::sort(p);
      sum += std::pow(1 - (p[3] - p[2]), 2) * at.latent_variance[row];
    }
    return sum;
  };
  const std::vector<Pick> ranked = learner.rank();
  for (const Pick& pick : {ranked.front(), ranked[40], ranked.back()}) {
    const Model after = model.given(span_of(rows.row(pick.query.rows[0])), 2);
    const double share = 1 - weighted_variance(after) / weighted_variance(model);
    EXPECT_NEAR(pick.score, learner.risk() * share / 2, 1e-12);
    EXPECT_NEAR(pick.risk.value_or(0), learner.risk() - pick.score, 1e-12);
    EXPECT_NEAR(learner.appraise(pick.query).saving, pick.score, 1e-12);
  }
}

TEST_F(SharedModel, RankOneUpdatesOfAMarginEqualRefits) {
  Learner learner(problem(14), {.strategy = "uncertainty"});
  Learner refitting = learner;
  for (const Pick& pick : learner.ask(6)) {
    const Pick best = refitting.rank().at(0);
    EXPECT_EQ(pick.query, best.query);
    EXPECT_NEAR(pick.score, best.score, 1e-10);
    std::vector<Query> pending = refitting.pending();
    pending.push_back(pick.query);
    refitting.set_pending(pending);
  }
}

TEST_F(SharedModel, RankOneUpdatesOfTheLookaheadEqualRefits) {
  Problem given = problem(14);
  const Matrix targets = 2 * normal_rows(50, 3, 9);
  given.targets = lent(targets);
  Learner learner(given);
  Learner refitting = learner;
  for (const Pick& pick : learner.ask(6)) {
    const Pick best = refitting.rank().at(0);
    EXPECT_EQ(pick.query, best.query);
    EXPECT_NEAR(pick.score, best.score, 1e-12);
    EXPECT_NEAR(pick.risk.value_or(0), best.risk.value_or(1), 1e-12);
    std::vector<Query> pending = refitting.pending();
    pending.push_back(pick.query);
    refitting.set_pending(pending);
  }
}

TEST_F(SharedModel, UncertaintyIsTheMarginBetweenTheTwoBestClasses) {
  for (const Pick& pick : Learner(problem(14), {.strategy = "uncertainty"}).rank()) {
    std::vector<double> p = pick.probabilities;
    std::ranges::sort(p);
    EXPECT_NEAR(pick.score, p[2] - p[3], 1e-14);
  }
}

TEST_F(SharedModel, DoubtPeaksWhereTheCostsBalanceAndVanishesAtCertainty) {
  const CostMatrix costs{Matrix{{0, 1, 50}, {9, 0, 50}, {50, 50, 0}}};
  ClassMarginals at(4, 3);
  at.p << 1, 0, 0, 0.9, 0.1, 0, 0.5, 0.5, 0, 0, 1, 0;
  // Between the first two classes the stake is 1 x 9 / (1 + 9).
  EXPECT_LT(
      largest_gap(doubts(at, consecutive(4), costs), std::sqrt(0.9) * Vector{{0, 1, 5.0 / 9, 0}}),
      1e-14);
}

TEST_F(SharedModel, EveryStrategyPicksDistinctRowsWithAnyNumberOfLabelsAndThreads) {
  for (const char* strategy : {"expected-cost", "uncertainty", "bald", "ivm", "qbc", "random",
                               "svm-margin", "self-conf"}) {
    for (const Index labels : {0, 1, 9}) {
      SCOPED_TRACE(strategy + std::to_string(labels));
      Learner learner(problem(labels), {.strategy = strategy}, {.threads = 1});
      const Rows batch = picked(learner.ask(3));
      EXPECT_TRUE(is_shared(learner));
      EXPECT_EQ(without(united(batch, {}), consecutive(labels)).size(), 3U);
      EXPECT_EQ(picked(Learner(problem(labels), {.strategy = strategy}, {.threads = 3}).ask(3)),
                batch);
    }
  }
}

TEST_F(SharedModel, ItLearnsFromNoLabelAndIgnoresAClassThatNeverAppears) {
  Learner learner(problem(0, kClasses + 1));
  for (int step = 0; step < 4; ++step) {
    std::vector<Answer> answers;
    for (const Pick& pick : learner.ask(5))
      answers.push_back({pick.query, pick.query.rows[0] % kClasses});
    learner.tell(answers);
  }
  const Rows decisions = learner.predict().decisions;
  Index right = 0;
  for (Index row = 0; row < kRows; ++row) right += decisions[row] == row % kClasses ? 1 : 0;
  EXPECT_GT(right, 100);  // The best rule gets about 111.
  EXPECT_THAT(decisions, testing::Each(testing::Lt(kClasses)));
}

TEST_F(SharedModel, ASnapshotBetweenRungsGivesTheSameBits) {
  Learner learner(problem(45));
  learner.tell(Query::row(45), 1);
  Learner restored(problem(0));
  restored.restore(learner.snapshot());
  EXPECT_EQ(restored.predict().probabilities, learner.predict().probabilities);
  EXPECT_EQ(picked(restored.ask(4)), picked(learner.ask(4)));
}

TEST_F(SharedModel, ABatchLongerThanOneShortlistIsWhole) {
  rows = normal_rows(700, 3);
  const Rows batch = picked(Learner(problem(12)).ask(300));
  EXPECT_EQ(std::set(batch.begin(), batch.end()).size(), 300U);
}

TEST_F(SharedModel, ItIsTheDefaultUnlessTheOptionsNeedAClassifierForEachClass) {
  Learner late(problem(2, 2));
  EXPECT_FALSE(is_shared(late));
  late.tell(Query::row(2), late.add_class());
  EXPECT_TRUE(is_shared(late));

  EXPECT_FALSE(is_shared(Learner(problem(8), {{.multiclass = Multiclass::kOneVsRest}})));
  EXPECT_FALSE(is_shared(Learner(problem(8), {{.length_scale = {1}}})));
  EXPECT_FALSE(is_shared(Learner(problem(8), {.strategy = "expected-cost:loss=brier"})));
  EXPECT_TRUE(
      is_shared(Learner(problem(8), {{.length_scale = {1}, .multiclass = Multiclass::kShared}})));
  EXPECT_THROW(Learner(problem(8), {{.relevance = true, .multiclass = Multiclass::kShared}}),
               InputError);
}

TEST_F(SharedModel, ABoxGetsDistinctPointsWithinItsBounds) {
  Learner learner({BoxSpace{{{-1, 1}, {-1, 1}}}, 3});
  for (const Index count : {6, 20}) {
    std::vector<Answer> answers;
    for (const Pick& pick : learner.ask(count)) {
      const std::vector<double>& x = pick.query.point;
      EXPECT_THAT(x, testing::Each(testing::DoubleNear(0, 1)));
      EXPECT_EQ(std::ranges::count(answers, pick.query, &Answer::query), 0);
      answers.push_back({pick.query, x[0] < 0 ? 0 : x[1] < 0 ? 1 : 2});
    }
    EXPECT_EQ(std::ssize(answers), count);
    learner.tell(answers);
  }
  const std::vector<double> inside = {-0.5, 0, 0.5, -0.5, 0.5, 0.5};
  EXPECT_THAT(learner.model().predict({inside, 2}).decisions, testing::ElementsAre(0, 1, 2));
}

}  // namespace
}  // namespace prospect::test
