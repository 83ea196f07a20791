// Each strategy against its definition. GPML's values for the lookahead and BALD are in cli/.
#include <gtest/gtest.h>

#include <cmath>

#include "gp/sampler.hpp"
#include "numerics/normal.hpp"
#include "strategy/registry.hpp"
#include "strategy/svm.hpp"
#include "support/files.hpp"
#include "support/problems.hpp"

namespace prospect::test {
namespace {

std::vector<ScoredRow> ranking(const std::string& strategy, const PoolState& state) {
  return score_all(*StrategySpec::parse(strategy).make(), state, Dispatcher::in_place());
}

TEST(Uncertainty, ScoresNearnessToTheThreshold) {
  const PoolState state = random_state({}, {1, 3});
  for (const ScoredRow& row : ranking("uncertainty", state)) {
    EXPECT_NEAR(row.score, -std::abs(p_at(state, row.row) - 0.25), 1e-15);
  }
}

TEST(RandomStrategy, IsUniformOverSeeds) {
  PoolState state = random_state({.unlabelled = 4, .labelled = 0});
  std::vector<int> counts(4);
  for (state.seed = 0; state.seed < 2000; ++state.seed) ++counts[ranking("random", state)[0].row];
  for (const int count : counts) EXPECT_NEAR(count, 500, 80);  // Four standard deviations.
}

TEST(Lookahead, SmoothLossesHaveTheirClosedForms) {
  const PoolState state =
      random_state({.unlabelled = 2, .labelled = 3, .features = 1, .length = 5});
  const PlainProjection at(state.classifiers[0].mixture->front().posterior,
                           state.pool->bottomRows(2));
  const Vector spread = (1 + at.variance().array()).sqrt();
  const Vector z = at.mean().cwiseQuotient(spread);
  const double d = indicator_covariance(z[0], z[1], at.covariance(at, 0)[1] / spread.prod());
  for (const ScoredRow& row : ranking("expected-cost:loss=brier", state)) {
    const double own = p_at(state, row.row) * (1 - p_at(state, row.row));
    EXPECT_NEAR(row.score, (own + d * d / own) / 2, 1e-12);
  }
  double information = 0;  // Between the two labels.
  for (const double s : {1, -1}) {
    for (const double t : {1, -1}) {
      const double apart = normal_cdf(s * z[0]) * normal_cdf(t * z[1]);
      information += (apart + s * t * d) * std::log2(1 + s * t * d / apart);
    }
  }
  ASSERT_GT(information, 1e-5);
  for (const ScoredRow& row : ranking("expected-cost:loss=log", state)) {
    EXPECT_NEAR(row.score,
                (entropy_bits(p_at(state, row.row), 1 - p_at(state, row.row)) + information) / 2,
                1e-12);
  }
}

TEST(Ivm, IsTheExpectedFallInEntropyByQuadrature) {
  const PoolState state = random_state({.unlabelled = 5});
  for (const ScoredRow& row : ranking("ivm", state)) {
    const double v = state.classifiers[0].pool->variance[row.row];
    double expected = 0;
    for (const double sign : {1, -1}) {
      Eigen::Vector3d moments = Eigen::Vector3d::Zero();  // Of the standardised f, given the label.
      for (int i = -1000; i <= 1000; ++i) {
        const double t = 0.01 * i;
        moments +=
            0.01 * normal_pdf(t) *
            normal_cdf(sign * (state.classifiers[0].pool->mean[row.row] + t * std::sqrt(v))) *
            Eigen::Vector3d(1, t, t * t);
      }
      expected -=
          moments[0] * std::log(moments[2] / moments[0] - std::pow(moments[1] / moments[0], 2)) / 2;
    }
    EXPECT_NEAR(row.score, expected, 1e-9);
  }
}

TEST(Committee, ALargeOneVotesAsTheMarginalsSay) {
  const PoolState state = random_state({.unlabelled = 130}, {normal_cdf(0.5), normal_cdf(-0.5)});
  const Marginals& at = *state.classifiers[0].pool;
  for (const ScoredRow& row : ranking("qbc:committee=4000", state)) {
    const double minority =
        normal_cdf(-std::abs(at.mean[row.row] - 0.5) / std::sqrt(at.variance[row.row]));
    EXPECT_NEAR(row.score, minority, 0.032);  // Four standard deviations.
  }
}

TEST(Committee, ItsMembersAreWholeFunctions) {
  const PoolState state = random_state({.unlabelled = 6, .length = 3});
  const Posterior& posterior = state.classifiers[0].mixture->front().posterior;
  const PlainProjection exact(posterior, state.pool->bottomRows(6));
  Rng rng(1);
  const Matrix draws =
      sample_functions(posterior, *state.pool, consecutive(6, 10), 40'000, rng).view();
  const Matrix centred = draws.rowwise() - exact.mean().transpose();
  for (Index q = 0; q < 6; ++q) {
    EXPECT_LT(
        largest_gap(centred.transpose() * centred.col(q) / 40'000, exact.covariance(exact, q)),
        0.03 * exact.variance().maxCoeff());
  }
}

TEST(SvmMargin, HasTheClosedFormOfTwoPoints) {
  PoolState state = random_state({.labelled = 2});
  state.labels = {{0, 0}, {1, 1}};
  const auto k = [&](Index a, Index b) {
    return std::exp(-0.4 * (state.pool->row(a) - state.pool->row(b)).squaredNorm());
  };
  for (const ScoredRow& row : ranking("svm-margin:svm-gamma=0.4:svm-c=1000", state)) {
    EXPECT_NEAR(row.score, -std::abs(k(1, row.row) - k(0, row.row)) / (1 - k(0, 1)), 1e-6);
  }
}

TEST(SelfConf, EqualsRetrainingFromScratch) {
  const PoolState state = random_state({.unlabelled = 12});
  const auto strategy = StrategySpec::parse("svm-margin").make();
  const auto probabilities = [&](const Labelled& data) -> Vector {
    const Vector values = strategy->traits().own_classifier(data, {}, *state.pool);
    return 1 / (1 + (-values.array()).exp());
  };
  const Labelled& known = state.classifiers[0].mixture->front().posterior.data;
  EXPECT_GT(known.signs.dot(probabilities(known).head(10).array().round().matrix()), 0);
  for (const ScoredRow& row : ranking("self-conf", state)) {
    double expected = 0;
    for (const double sign : {1, -1}) {
      Labelled data = known;
      data.append(*state.pool, row.row, sign);
      const Vector p = probabilities(data);
      const double chance = 0.5 + sign * (probabilities(known)[row.row] - 0.5);
      for (const Index x : without(consecutive(12, 10), {row.row}))
        expected += chance * entropy_bits(p[x], 1 - p[x]) / 12;
    }
    EXPECT_NEAR(row.score, -expected, 1e-9);
  }
}

TEST(UserCommand, IsSentTheFeaturesAndTheBoughtLabels) {
  const PoolState state = random_state({});
  const std::string awk =
      R"(awk -F, 'NR==1{print "row,score"} NR>1&&$4!=""{n+=$4} $2==1{printf "%d,%.17g\n",$1,$9+n}')";
  const auto positives = std::ranges::count(state.labels, 1, &Label::value);
  for (const ScoredRow& row : ranking("command:command=" + awk, state)) {
    EXPECT_DOUBLE_EQ(row.score, (*state.pool)(row.row, 1) + static_cast<double>(positives));
  }
}

TEST(UserCommand, FaultsAreExplained) {
  const auto fault = [](const std::string& command) {
    return refusal([&] { ranking("command:command=" + command, random_state({})); });
  };
  EXPECT_THAT(fault(""), says({"--command"}));
  EXPECT_THAT(fault("echo 12"), says({"row,score"}));
  EXPECT_THAT(fault("echo row,score; echo 12,high"), says({":2", "'high'"}));
  EXPECT_THAT(fault("echo row,score; echo 0,1"), says({"no candidate"}));
  EXPECT_THAT([&] { fault("echo broken >&2; exit 3"); },
              testing::ThrowsMessage<std::runtime_error>(says({"status 3", "broken"})));
}

TEST(Batch, SpreadsOutWhereTheBestScoresCrowdTogether) {
  const PoolState state = random_state({.unlabelled = 400, .labelled = 6, .features = 2});
  const auto nearest_neighbour = [&](std::span<const ScoredRow> picks) {
    double sum = 0;
    for (const ScoredRow& a : picks) {
      double nearest = HUGE_VAL;
      for (const ScoredRow& b : picks) {
        if (a.row != b.row)
          nearest = std::min(nearest, (state.pool->row(a.row) - state.pool->row(b.row)).norm());
      }
      sum += nearest;
    }
    return sum;
  };
  for (const char* name : {"expected-cost", "bald", "ivm"}) {
    const auto batch = choose(*StrategySpec::parse(name).make(), state, 6, Dispatcher::in_place());
    EXPECT_GT(nearest_neighbour(batch),
              1.5 * nearest_neighbour(std::span<const ScoredRow>(ranking(name, state)).first(6)))
        << name;
  }
}

}  // namespace
}  // namespace prospect::test
