// The Learner where answers are numbers.
#include "base/random.hpp"
#include "model/fitted_model.hpp"
#include "numerics/normal.hpp"
#include "support/files.hpp"
#include "support/problems.hpp"

namespace prospect::test {
namespace {

class NumericAnswers : public testing::Test {
 protected:
  Matrix x = normal_rows(1500, 2, 3);
  Options options;

  static double stress(double a, double b) { return a + 0.3 * b * b; }
  [[nodiscard]] double stress_at(Index row) const { return stress(x(row, 0), x(row, 1)); }

  [[nodiscard]] Problem problem(Index known, std::optional<double> threshold = 2) const {
    Problem made{.space = PoolSpace{{span_of(x), 2}}, .numbers = Numbers{threshold}};
    for (Index row = 0; row < known; ++row) made.numbers->known.push_back({row, stress_at(row)});
    return made;
  }

  void fix_model() {
    options.model = {.length_scale = {1.5}, .signal_variance = 3, .noise_variance = 0.01};
  }

  void buy(Learner& learner, int count) const {
    for (int i = 0; i < count; ++i) {
      const Query query = learner.ask(1).at(0).query;
      learner.tell_value(query, stress_at(query.rows[0]));
    }
  }

  [[nodiscard]] double true_share() const {
    return (x.col(0).array() + 0.3 * x.col(1).array().square() >= 2).cast<double>().mean();
  }
};

TEST_F(NumericAnswers, TwentyAnswersGiveTheShareAndAnIntervalThatHoldsIt) {
  Learner learner(problem(0));
  buy(learner, 19);
  EXPECT_FALSE(learner.risk_is_informed());
  buy(learner, 1);
  EXPECT_TRUE(learner.risk_is_informed());
  const Share share = learner.share();
  EXPECT_NEAR(share.value, true_share(), 0.03 * true_share());
  EXPECT_LE(share.low, true_share() + 1e-12);
  EXPECT_GE(share.high, true_share() - 1e-12);
  EXPECT_LT(share.high - share.low, 0.2 * true_share());
  EXPECT_NEAR(share.sample_error, std::sqrt(share.value * (1 - share.value) / 1500), 1e-12);
}

TEST_F(NumericAnswers, TheRiskAfterABatchEqualsTheMeanOverSimulatedAnswers) {
  x = normal_rows(60, 2, 3);
  fix_model();
  Problem given = problem(5, 0.5);
  given.targets = {span_of(x), 2};
  Learner learner(given, options);
  const Learner before = learner;
  const std::vector<Pick> picks = learner.ask(2);
  Rng rng(1);
  constexpr int kDraws = 1500;
  double mean = 0;
  for (int draw = 0; draw < kDraws; ++draw) {
    Learner imagined = before;
    for (const Pick& pick : picks) {
      const Predictions at = imagined.predict();
      const Index row = pick.query.rows[0];
      imagined.tell_value(pick.query,
                          at.value[row] + std::sqrt(at.latent_variance[row] + 0.01) * rng.normal());
    }
    mean += imagined.risk() / kDraws;
  }
  EXPECT_NEAR(picks[1].risk.value(), mean, 0.04 * mean);
}

TEST_F(NumericAnswers, TheRaceFindsNearlyTheBestRow) {
  fix_model();
  const double best = Learner(problem(8), options).ask()[0].score;
  options.strategy = "expected-cost:search=race";
  EXPECT_NEAR(Learner(problem(8), options).ask()[0].score, best, 0.02 * best);
}

TEST_F(NumericAnswers, UnitsAndSideChangeNoPick) {
  Problem mirrored = problem(12, 7 - 2e9);
  mirrored.numbers->positive = Numbers::Side::kBelow;
  for (Measurement& one : mirrored.numbers->known) one.value = 7 - 1e9 * one.value;
  const Pick ours = Learner(problem(12)).ask()[0];
  const Pick theirs = Learner(mirrored).ask()[0];
  EXPECT_EQ(ours.query, theirs.query);
  EXPECT_NEAR(ours.value.value(), (7 - theirs.value.value()) / 1e9, 1e-3);
}

TEST_F(NumericAnswers, NoiseAndAWarpAreLearned) {
  Problem noisy = problem(80);
  Problem skewed = problem(40, std::exp(6));
  Rng rng(1);
  for (Measurement& one : noisy.numbers->known) one.value += 0.3 * rng.normal();
  for (Measurement& one : skewed.numbers->known) one.value = std::exp(3 * one.value);
  const SurrogatePrior first = Learner(noisy).model().fitted().surrogate->priors[0];
  EXPECT_GT(first.prior.likelihood.positive.noise_variance, 0.01);
  EXPECT_NEAR(Learner(noisy).share().value, true_share(), 0.25 * true_share());
  EXPECT_GT(Learner(skewed).model().fitted().surrogate->priors[0].warp.width, 0);
  EXPECT_NEAR(Learner(skewed).share().value, true_share(), 0.25 * true_share());
}

TEST_F(NumericAnswers, RowsWithOnlyAClassTeachToo) {
  Problem mixed = problem(3);
  for (Index row = 3; row < 150; ++row) mixed.labels.push_back({row, stress_at(row) >= 2 ? 1 : 0});
  EXPECT_NEAR(Learner(mixed).share().value, true_share(), 0.3 * true_share());
}

TEST_F(NumericAnswers, SaturatedAnswersBetweenRungsGiveWhatAFreshStartGives) {
  Problem capped = problem(330);  // The rung is at 322 answers, and the next at 354.
  for (Measurement& one : capped.numbers->known) one.value = std::min(one.value, 2.5);
  Learner stepwise(capped);
  EXPECT_GT(stepwise.risk(), 0);
  Index saturated = 330;
  while (stress_at(saturated) < 2.5) ++saturated;
  stepwise.tell_value(Query::row(saturated), 2.5);
  capped.numbers->known.push_back({saturated, 2.5});
  EXPECT_EQ(stepwise.risk(), Learner(capped).risk());
}

TEST_F(NumericAnswers, ASnapshotAnUndoAndAnotherThresholdGiveWhatAFreshStartGives) {
  x = normal_rows(300, 2, 3);
  Learner learner(problem(44), options, {.threads = 2});
  buy(learner, 2);
  Learner restored(problem(44));
  restored.restore(learner.snapshot());
  EXPECT_EQ(restored.share().high, learner.share().high);
  buy(restored, 1);
  restored.undo();
  EXPECT_EQ(restored.risk(), learner.risk());

  Learner moved(problem(0, 1));
  moved.restore(learner.snapshot());
  Learner fresh(problem(0, 1));
  fresh.tell(learner.answers());
  EXPECT_EQ(moved.ask()[0].score, fresh.ask()[0].score);
}

TEST_F(NumericAnswers, AWeightOfTwoCountsAsTheRowTwice) {
  fix_model();
  Problem weighted = problem(6);
  weighted.targets = {span_of(x).first(80), 2};
  weighted.weights.assign(40, 1);
  std::fill_n(weighted.weights.begin(), 20, 2);
  Matrix twice(60, 2);
  twice << x.topRows(20), x.topRows(40);
  Problem repeated = problem(6);
  repeated.targets = {span_of(twice), 2};
  EXPECT_NEAR(Learner(weighted, options).ask()[0].risk.value(),
              Learner(repeated, options).ask()[0].risk.value(), 1e-12);
  EXPECT_NEAR(Learner(weighted, options).share().value, Learner(repeated, options).share().value,
              1e-12);
}

TEST_F(NumericAnswers, RegressionLowersTheErrorFasterThanRandomRows) {
  options.goal = GoalKind::kRegress;
  const auto error = [&] {
    Learner learner(problem(0, {}), options);
    buy(learner, 12);
    const Predictions at = learner.predict();
    double sum = 0;
    for (Index row = 0; row < x.rows(); ++row) sum += std::pow(at.value[row] - stress_at(row), 2);
    return sum;
  };
  const double chosen = error();
  options.strategy = "random";
  EXPECT_LT(chosen, error());
}

TEST_F(NumericAnswers, ABoxOfDistributionsReachesAShareOfOneInAHundredThousand) {
  const Interval normal{-8, 8, Scale::kLinear, Distribution{}};
  const Interval skewed{1e-3, 1e3, Scale::kLog,
                        Distribution{Distribution::Family::kLogNormal, std::exp(0.125),
                                     std::sqrt(std::expm1(0.25) * std::exp(0.25))}};
  Learner learner({.space = BoxSpace{{normal, skewed}, {}, 16'384}, .numbers = Numbers{6}});
  for (int i = 0; i < 16; ++i) {  // The answer is the sum of two standard normals.
    const Query query = learner.ask()[0].query;
    learner.tell_value(query, query.point[0] + 2 * std::log(query.point[1]));
  }
  EXPECT_NEAR(learner.share().value / normal_cdf(-6 / std::sqrt(2)), 1, 0.15);
}

TEST_F(NumericAnswers, QueriesSteerAwayFromCrashes) {
  Learner learner(problem(0));
  int crashes = 0;
  for (int i = 0; i < 40; ++i) {
    const Query query = learner.ask()[0].query;
    if (x(query.rows[0], 1) > 1.28) {
      learner.tell_crash(query);
      ++crashes;
    } else {
      learner.tell_value(query, stress_at(query.rows[0]));
    }
  }
  EXPECT_THAT(crashes, testing::AllOf(testing::Gt(0), testing::Le(8)));
}

TEST_F(NumericAnswers, WhatCannotBeDoneIsRefusedAndChangesNothing) {
  Learner learner(problem(4));
  EXPECT_THAT(refusal([&] { learner.tell_value(Query::row(9), HUGE_VAL); }), says({"finite"}));
  EXPECT_EQ(learner.answers().size(), 4);
  EXPECT_THAT(refusal([&] { Learner(problem(4, {})).ask(); }), says({"--threshold"}));
  EXPECT_THAT(refusal([&] {
                Learner({PoolSpace{{span_of(x), 2}}}).tell_value(Query::row(0), 1);
              }),
              says({"no Numbers"}));
  options.strategy = "bald";
  EXPECT_THAT(refusal([&] { Learner(problem(4), options).ask(); }), says({"--learn-from classes"}));
}

}  // namespace
}  // namespace prospect::test
