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

std::vector<Suggestion> ranking(const std::string& strategy, const Step& step) {
  return score_all(*StrategySpec::parse(strategy).make(), step, Dispatcher::in_place());
}

TEST(Uncertainty, ScoresNearnessToTheThreshold) {
  for (const Suggestion& row : ranking("uncertainty", random_step({}, {1, 3}))) {
    EXPECT_NEAR(row.score, -std::abs(row.p - 0.25), 1e-15);
  }
}

TEST(RandomStrategy, IsUniformOverSeeds) {
  Step step = random_step({.unlabelled = 4, .labelled = 0});
  std::vector<int> counts(4);
  for (step.seed = 0; step.seed < 2000; ++step.seed) ++counts[ranking("random", step)[0].row];
  for (const int count : counts) EXPECT_NEAR(count, 500, 80);  // Four standard deviations.
}

TEST(Lookahead, SmoothLossesHaveTheirClosedForms) {
  const Step step = random_step({.unlabelled = 2, .labelled = 3, .features = 1, .length = 5});
  const PlainProjection at(step.classifiers[0].belief.model->front().posterior,
                           step.pool->bottomRows(2));
  const Vector spread = (1 + at.variance().array()).sqrt();
  const Vector z = at.mean().cwiseQuotient(spread);
  const double d = indicator_covariance(z[0], z[1], at.covariance(at, 0)[1] / spread.prod());
  for (const Suggestion& row : ranking("expected-cost:loss=brier", step)) {
    const double own = row.p * (1 - row.p);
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
  for (const Suggestion& row : ranking("expected-cost:loss=log", step)) {
    EXPECT_NEAR(row.score, (entropy_bits(row.p, 1 - row.p) + information) / 2, 1e-12);
  }
}

TEST(Ivm, IsTheExpectedFallInEntropyByQuadrature) {
  const Step step = random_step({.unlabelled = 5});
  for (const Suggestion& row : ranking("ivm", step)) {
    const double v = step.classifiers[0].belief.pool->variance[row.row];
    double expected = 0;
    for (const double sign : {1, -1}) {
      Eigen::Vector3d moments = Eigen::Vector3d::Zero();  // Of the standardised f, given the label.
      for (int i = -1000; i <= 1000; ++i) {
        const double t = 0.01 * i;
        moments +=
            0.01 * normal_pdf(t) *
            normal_cdf(sign * (step.classifiers[0].belief.pool->mean[row.row] + t * std::sqrt(v))) *
            Eigen::Vector3d(1, t, t * t);
      }
      expected -=
          moments[0] * std::log(moments[2] / moments[0] - std::pow(moments[1] / moments[0], 2)) / 2;
    }
    EXPECT_NEAR(row.score, expected, 1e-9);
  }
}

TEST(Committee, ALargeOneVotesAsTheMarginalsSay) {
  const Step step = random_step({.unlabelled = 130}, {normal_cdf(0.5), normal_cdf(-0.5)});
  const Marginals& at = *step.classifiers[0].belief.pool;
  for (const Suggestion& row : ranking("qbc:committee=4000", step)) {
    const double minority =
        normal_cdf(-std::abs(at.mean[row.row] - 0.5) / std::sqrt(at.variance[row.row]));
    EXPECT_NEAR(row.score, minority, 0.032);  // Four standard deviations.
  }
}

TEST(Committee, ItsMembersAreWholeFunctions) {
  const Step step = random_step({.unlabelled = 6, .length = 3});
  const Posterior& posterior = step.classifiers[0].belief.model->front().posterior;
  const PlainProjection exact(posterior, step.pool->bottomRows(6));
  Rng rng(1);
  const Matrix draws =
      sample_functions(posterior, *step.pool, consecutive(6, 10), 40'000, rng).view();
  const Matrix centred = draws.rowwise() - exact.mean().transpose();
  for (Index q = 0; q < 6; ++q) {
    EXPECT_LT(
        largest_gap(centred.transpose() * centred.col(q) / 40'000, exact.covariance(exact, q)),
        0.03 * exact.variance().maxCoeff());
  }
}

TEST(SvmMargin, HasTheClosedFormOfTwoPoints) {
  Step step = random_step({.labelled = 2});
  step.labels = {{0, 0}, {1, 1}};
  const auto k = [&](Index a, Index b) {
    return std::exp(-0.4 * (step.pool->row(a) - step.pool->row(b)).squaredNorm());
  };
  for (const Suggestion& row : ranking("svm-margin:svm-gamma=0.4:svm-c=1000", step)) {
    EXPECT_NEAR(row.score, -std::abs(k(1, row.row) - k(0, row.row)) / (1 - k(0, 1)), 1e-6);
  }
}

TEST(SelfConf, EqualsRetrainingFromScratch) {
  const Step step = random_step({.unlabelled = 12});
  const auto strategy = StrategySpec::parse("svm-margin").make();
  const auto probabilities = [&](const Labelled& data) -> Vector {
    const Vector values =
        dynamic_cast<const OwnClassifier&>(*strategy).decision_values(data, {}, *step.pool);
    return 1 / (1 + (-values.array()).exp());
  };
  const Labelled& known = step.classifiers[0].belief.model->front().posterior.data;
  EXPECT_GT(known.signs.dot(probabilities(known).head(10).array().round().matrix()), 0);
  for (const Suggestion& row : ranking("self-conf", step)) {
    double expected = 0;
    for (const double sign : {1, -1}) {
      Labelled data = known;
      data.append(*step.pool, row.row, sign);
      const Vector p = probabilities(data);
      const double chance = 0.5 + sign * (probabilities(known)[row.row] - 0.5);
      for (const Index x : without(consecutive(12, 10), {row.row}))
        expected += chance * entropy_bits(p[x], 1 - p[x]) / 12;
    }
    EXPECT_NEAR(row.score, -expected, 1e-9);
  }
}

TEST(UserCommand, IsSentTheFeaturesAndTheBoughtLabels) {
  const Step step = random_step({});
  const std::string awk =
      R"(awk -F, 'NR==1{print "row,score"} NR>1&&$4!=""{n+=$4} $2==1{printf "%d,%.17g\n",$1,$9+n}')";
  const auto positives = std::ranges::count(step.labels, 1, &Label::value);
  for (const Suggestion& row : ranking("command:command=" + awk, step)) {
    EXPECT_DOUBLE_EQ(row.score, (*step.pool)(row.row, 1) + static_cast<double>(positives));
  }
}

TEST(UserCommand, FaultsAreExplained) {
  const auto fault = [](const std::string& command) {
    return refusal([&] { ranking("command:command=" + command, random_step({})); });
  };
  EXPECT_THAT(fault(""), says({"--command"}));
  EXPECT_THAT(fault("echo 12"), says({"row,score"}));
  EXPECT_THAT(fault("echo row,score; echo 12,high"), says({":2", "'high'"}));
  EXPECT_THAT(fault("echo row,score; echo 0,1"), says({"no candidate"}));
  EXPECT_THAT([&] { fault("echo broken >&2; exit 3"); },
              testing::ThrowsMessage<std::runtime_error>(says({"status 3", "broken"})));
}

TEST(Batch, SpreadsOutWhereTheBestScoresCrowdTogether) {
  const Step step = random_step({.unlabelled = 400, .labelled = 6, .features = 2});
  const auto nearest_neighbour = [&](std::span<const Suggestion> picks) {
    double sum = 0;
    for (const Suggestion& a : picks) {
      double nearest = HUGE_VAL;
      for (const Suggestion& b : picks) {
        if (a.row != b.row)
          nearest = std::min(nearest, (step.pool->row(a.row) - step.pool->row(b.row)).norm());
      }
      sum += nearest;
    }
    return sum;
  };
  for (const char* name : {"expected-cost", "bald", "ivm"}) {
    const auto batch = choose(*StrategySpec::parse(name).make(), step, 6, Dispatcher::in_place());
    EXPECT_GT(nearest_neighbour(batch),
              1.5 * nearest_neighbour(std::span<const Suggestion>(ranking(name, step)).first(6)))
        << name;
  }
}

}  // namespace
}  // namespace prospect::test
