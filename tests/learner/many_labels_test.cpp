// What makes many labels and large batches cheap, each against the plain way to the same result.
#include <gtest/gtest.h>

#include <set>

#include "base/random.hpp"
#include "gp/imagined.hpp"
#include "gp/sparse.hpp"
#include "model/fitted_model.hpp"
#include "model/selection.hpp"
#include "prospect/learner.hpp"

namespace prospect::test {
namespace {

/// Normal points in the plane, with a wavy boundary and noisy labels.
Labelled wavy(Index rows) {
  Rng rng(5);
  Labelled data{Matrix(rows, 2), Vector(rows)};
  for (Index i = 0; i < rows; ++i) {
    const double x = data.inputs(i, 0) = rng.normal();
    const double y = data.inputs(i, 1) = rng.normal();
    data.signs[i] = y + std::sin(2 * x) + 0.4 * rng.normal() > 0 ? 1 : -1;
  }
  return data;
}

Prior wavy_prior(double length = 1) { return {{{Vector::Constant(2, length)}, 8, 1}}; }

Learner wavy_learner(const Labelled& data, Index labels, const Options& options = {},
                     int threads = 1) {
  Problem problem{PoolSpace{{span_of(data.inputs), 2}}};
  for (Index row = 0; row < labels; ++row)
    problem.labels.push_back({row, data.signs[row] > 0 ? 1 : 0});
  return Learner(std::move(problem), options, {threads});
}

void expect_same_posterior(const Posterior& a, const Posterior& b, double tolerance) {
  const Matrix rows = 1.1 * wavy(50).inputs;
  const Projection at_a = project(a, rows, consecutive(50));
  const Projection at_b = project(b, rows, consecutive(50));
  EXPECT_LE((at_a.mean - at_b.mean).cwiseAbs().maxCoeff(), tolerance);
  EXPECT_LE((at_a.variance - at_b.variance).cwiseAbs().maxCoeff(), tolerance);
  EXPECT_NEAR(a.log_evidence, b.log_evidence, tolerance);
}

TEST(ManyLabels, ParallelEpReachesTheSequentialFixedPoint) {
  const Posterior parallel =
      fit(wavy_prior(), wavy(200), {}, {.tolerance = 1e-6, .parallel = true});
  EXPECT_TRUE(parallel.summary.converged);
  expect_same_posterior(parallel, fit(wavy_prior(), wavy(200)), 1e-4);
}

TEST(ManyLabels, EnoughInducingRowsGiveTheExactPosteriorAndItsUpdate) {
  const Labelled data = wavy(300);
  const Posterior sparse = fit(wavy_prior(2), data, {}, {.tolerance = 1e-6, .inducing = 150});
  const Posterior exact = fit(wavy_prior(2), data);
  expect_same_posterior(sparse, exact, 0.02);
  expect_same_posterior(sparse, from_sites(wavy_prior(2), data, sparse.sites, 150), 0);

  const Posterior updated = with_site(sparse, data.inputs, 7, -data.signs[7]);
  EXPECT_EQ(updated.inducing(), 150);
  expect_same_posterior(updated, with_site(exact, data.inputs, 7, -data.signs[7]), 0.02);
}

TEST(ManyLabels, EveryRowOfARareClassIsAnInducingRow) {
  Vector signs = -Vector::Ones(1000);
  signs.segment(500, 8).setOnes();
  const Rows rows = inducing_rows(signs, 40);
  EXPECT_EQ(rows.size(), 40U);
  EXPECT_TRUE(std::ranges::includes(rows, consecutive(8, 500)));
}

TEST(Ladder, KeepsItsComponentsBetweenRungsAndChoosesAfreshOnOne) {
  const Labelled all = wavy(170);
  const Hyperprior hyperprior = make_hyperprior({}, all.inputs);
  const auto first = [&](Index count) { return all.subset(consecutive(count)); };
  const auto update = [&](const Mixture& model, Index count) {
    return update_mixture(hyperprior, model, first(count), Dispatcher::in_place());
  };
  const Mixture start = weigh_candidates(hyperprior, first(140));  // Rungs: 132 and 172.
  EXPECT_EQ(update(start, 142)[0].posterior.swept, 140);
  const Prior& prior = start[0].posterior.prior;
  expect_same_posterior(update(start, 170)[0].posterior, fit(prior, all),
                        ep_options_for(170).tolerance * prior.covariance.largest_variance());
  expect_same_posterior(update(weigh_candidates(hyperprior, first(120)), 140)[0].posterior,
                        start[0].posterior, 0);
}

TEST(Ladder, ARestoredLearnerGoesOnToTheLastBit) {
  const Labelled data = wavy(500);
  Learner learner = wavy_learner(data, 125);
  for (int step = 0; step < 12; ++step) {
    Learner restored = wavy_learner(data, 0, {}, 2);
    restored.restore(learner.snapshot());
    const Pick pick = learner.ask()[0];
    EXPECT_EQ(restored.ask()[0].score, pick.score);
    for (Learner* one : {&learner, &restored})
      one->tell(pick.query, data.signs[pick.query.rows[0]] > 0 ? 1 : 0);
    EXPECT_EQ(restored.predict().probabilities, learner.predict().probabilities);
  }
}

TEST(ImaginedLabels, OneHistoryIsTheMixtureAfterSiteUpdates) {
  const Labelled data = wavy(30);
  const Matrix rows = 0.9 * wavy(45).inputs;
  Mixture model{{0.3, fit(wavy_prior(), data)}, {0.7, fit(wavy_prior(2), data)}};
  ImaginedMixture imagined(model, rows, 1, 4);
  for (const Rows& block : {Rows{3, 40, 11}, Rows{20}}) {
    imagined.expect(block);
    for (const Index row : block) {
      const double sign = row % 2 == 0 ? 1 : -1;
      imagined.tell(Vector::Constant(1, sign));
      model = with_site(model, rows, row, sign);
    }
  }
  EXPECT_NEAR(imagined.model(0)[0].weight, model[0].weight, 1e-12);
  EXPECT_TRUE(imagined.moments(0, consecutive(45))
                  .isApprox(Matrix(*marginals(model, rows, consecutive(45)).moments), 1e-10));
  const PlainProjection plain(model[1].posterior, rows);
  const Vector scale = (1 + plain.variance().array()).rsqrt();
  const Vector rho = scale[5] * scale.cwiseProduct(plain.covariance(plain, 5));
  EXPECT_TRUE(imagined.correlations(1, {5}).view().transpose().isApprox(rho, 1e-9));
}

TEST(Shortlist, ItsSecondPickIsAboutThatOfAWholeQuery) {
  const Labelled data = wavy(340);
  Options options;
  const Pick quick = wavy_learner(data, 40, options).ask(40)[1];
  options.strategy = "expected-cost:search=exhaustive";
  const Pick whole = wavy_learner(data, 40, options).ask(2)[1];
  EXPECT_NEAR(quick.score, whole.score, 0.1 * whole.score);
  EXPECT_NEAR(quick.risk.value_or(0), whole.risk.value_or(1), 0.005);
}

TEST(Shortlist, TakesCopiesOfARowOnlyOnceNoOtherIsLeft) {
  Labelled data = wavy(420);
  for (Index row = 70; row < 420; ++row) data.inputs.row(row) = data.inputs.row(20 + row % 50);
  for (const char* strategy : {"expected-cost", "bald", "uncertainty", "ivm"}) {
    Options options;
    options.batch = 60;
    options.strategy = strategy;
    std::set<Index> rows;
    std::set<double> points;
    for (const Pick& pick : wavy_learner(data, 20, options).ask()) {
      rows.insert(pick.query.rows[0]);
      points.insert(data.inputs(pick.query.rows[0], 0));
      EXPECT_EQ(points.size(), std::min<std::size_t>(rows.size(), 50)) << strategy;
    }
    EXPECT_EQ(rows.size(), 60U) << strategy;
  }
}

}  // namespace
}  // namespace prospect::test
