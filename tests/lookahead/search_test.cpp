// The tuned path against the plain one.
#include "lookahead/search.hpp"

#include <gtest/gtest.h>

#include "base/random.hpp"
#include "lookahead/local.hpp"
#include "lookahead/pair_sums.hpp"
#include "lookahead/panels.hpp"
#include "lookahead/reference.hpp"
#include "lookahead/refit.hpp"
#include "numerics/ranking.hpp"
#include "support/problems.hpp"

namespace prospect::test {
namespace {

Dispatcher& here() { return Dispatcher::in_place(); }

std::vector<double> scores(const Lookahead& lookahead, Index wanted, Search search) {
  return lookahead_scores({lookahead}, wanted, search, here());
}

/// The quadrature promises 1e-12 a pair; cancellation in c adds to that as the variance grows.
constexpr double kTolerance = 2e-11;

void expect_as_reference(const Lookahead& problem) {
  const Vector expected = reference_gains(problem, here());
  const Rows best = rank(scores(problem, 3, Search::kReference), 3);
  on_every_instruction_set([&] {
    EXPECT_LT(largest_gap(pair_gains(problem, here()), expected), kTolerance);
    EXPECT_EQ(rank(scores(problem, 3, Search::kExhaustive), 3), best);
    if (problem.criterion.has_bounds()) {
      EXPECT_GT((gain_bounds(problem, here()) - expected).minCoeff(), -1e-15);
    }
  });
}

TEST(Search, PicksTheReferenceRowsOnRandomProblems) {
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    SCOPED_TRACE(seed);
    Rng rng(seed);
    const PoolState state =
        random_state({.unlabelled = 30 + rng.below(60),
                      .labelled = rng.below(40),
                      .features = 1 + rng.below(seed % 2 == 0 ? 3 : 30),
                      .signal_variance = std::pow(10, static_cast<double>(seed % 5)),
                      .length = 0.3 * std::pow(30, rng.uniform()),
                      .components = seed % 3 == 0 ? 3 : 1,
                      .seed = seed},
                     {1, seed % 4 == 0 ? 7.0 : 1.0});
    expect_as_reference(lookahead_of(state));
  }
}

TEST(Search, PicksTheReferenceRowsAtAwkwardSizes) {
  for (const Index size : {1, 2, 15, 17, 63, 64, 65, 255, 256, 257, 515}) {
    SCOPED_TRACE(size);
    const PoolState state =
        random_state({.unlabelled = size, .signal_variance = size % 2 == 0 ? 1e4 : 8});
    expect_as_reference(lookahead_of(state));
  }
}

TEST(Search, ServesEveryUpdateAndLossAlsoForMixtures) {
  for (const Index components : {1, 3}) {
    const PoolState state =
        random_state({.unlabelled = 37, .signal_variance = 250, .components = components}, {3, 1});
    for (const Loss loss : {Loss::kCost, Loss::kBrier, Loss::kLog}) {
      expect_as_reference(lookahead_of(state, Update::kJoint, loss));
      expect_as_reference(lookahead_of(state, Update::kSite, loss));
      const Lookahead refit = lookahead_of(state, Update::kRefit, loss);
      EXPECT_LT(largest_gap(refit_gains(refit, here()), reference_gains(refit, here())), 1e-9);
    }
  }
}

TEST(Search, TakesCandidatesAndWeightedTargetsAsSeparateSets) {
  const PoolState state = random_state({.unlabelled = 300});
  const Shared<Vector> weights = share(Vector(Vector::LinSpaced(300, 0, 2.0 / 300)));
  for (const Rows& candidates : {consecutive(40, 240), consecutive(200, 70), consecutive(300)}) {
    Lookahead lookahead = lookahead_of(state);
    lookahead = lookahead.only(candidates);
    expect_as_reference(lookahead);
    lookahead.weights = weights;
    expect_as_reference(lookahead);
  }
  const SharedMatrix others = random_state({.unlabelled = 290, .seed = 9}).pool;
  expect_as_reference(lookahead_of(with_pool(state, *state.pool, others)));
}

TEST(Search, KeepsTheAnswersNoiseApartFromTheTargets) {
  PoolState state = random_state({.unlabelled = 70, .components = 2});
  Mixture model = *state.classifiers[0].mixture;
  for (auto& [weight, posterior] : model) {
    posterior.prior.event = {0.3, 0.2};
    posterior.prior.likelihood.positive = {-0.1, 2};
    posterior = fit(posterior.prior, posterior.data);
  }
  state.classifiers[0].mixture = share(std::move(model));
  state = with_pool(state, *state.pool);
  expect_as_reference(lookahead_of(state));
  expect_as_reference(lookahead_of(state, Update::kSite, Loss::kBrier));
}

TEST(Search, SurvivesAnOutlierThatSinglePrecisionCannotHold) {
  const PoolState state = random_state({.unlabelled = 100});
  Matrix pool = *state.pool;
  pool.bottomRows(2).setConstant(1e40);
  expect_as_reference(lookahead_of(with_pool(state, pool)));
}

TEST(Search, BoundsHoldWhereTilesAreSkippedAndPanelsOutnumberTheCache) {
  const PoolState state =
      random_state({.unlabelled = 17'000, .labelled = 150, .features = 1, .length = 2});
  const Lookahead lookahead = lookahead_of(state);
  const Rows sample = united(Rng(1).sample(17'000, 300), {});
  const Vector exact = pair_gains(lookahead.only(sample), here());
  const Vector bounds = gain_bounds(lookahead, here())(sample);
  EXPECT_GT((bounds - exact).minCoeff(), -1e-15);
  EXPECT_LT((bounds - exact).maxCoeff(), 0.1 * exact.maxCoeff());

  const PanelCache<Series> panels(lookahead, Role::kTarget, Form::kWhitened, 0);
  Rows sure;
  for (Index x = 0; std::ssize(sure) < 200; ++x) {
    if (state.classifiers[0].pool->p[150 + x] < 0.01) sure.push_back(x);
  }
  Lookahead among_sure = lookahead.only(sure);
  among_sure.targets = among_sure.candidates;
  const Series terms =
      PanelCache<Series>(among_sure, Role::kTarget, Form::kWhitened, 0).get(0)->terms;
  EXPECT_LT(terms.sigma_over_tail * terms.sigma_over_margin, 1);
  EXPECT_LT(reference_gains(among_sure, here()).maxCoeff(), 1e-16);
  EXPECT_GT(panels.get(0)->terms.sigma_over_tail * panels.get(0)->terms.sigma_over_margin, 1);
}

TEST(Search, TheLocalLookaheadIsTheWholeOneOnTheRowsNearEachCandidate) {
  const PoolState state = random_state({.unlabelled = 40, .labelled = 15, .length = 1});
  const Posterior& whole = state.classifiers[0].mixture->front().posterior;
  for (const Update update : {Update::kJoint, Update::kRefit}) {
    Lookahead problem = lookahead_of(state, update);
    problem.criterion.locality = 1e-200;
    EXPECT_LT(largest_gap(local_gains(problem, here()), reference_gains(problem, here())), 1e-8);

    problem.criterion.locality = 0.2;
    const Vector k = plain_covariance(whole.prior.covariance, *state.pool, state.pool->row(15));
    Rows labels;
    Rows targets;
    for (Index row = 0; row < k.size(); ++row) {
      if (k[row] >= 0.2 * whole.prior.covariance.signal_variance)
        (row < 15 ? labels : targets).push_back(row);
    }
    ASSERT_TRUE(labels.size() < 15 && targets.size() > 1 && targets.size() < 40);
    const Lookahead near{share(Mixture{{1, fit(whole.prior, whole.data.subset(labels))}}),
                         {state.pool, share(Rows{15})},
                         {state.pool, share(targets)},
                         problem.criterion};
    EXPECT_NEAR(local_gains(problem, here())[0],
                reference_gains(near, here())[0] * static_cast<double>(targets.size()) / 40, 1e-9);
  }
}

TEST(Search, RulesOutMostCandidatesAndGivesTheRestTheirFullScores) {
  const PoolState state =
      random_state({.unlabelled = 700, .labelled = 25, .features = 8, .length = 3});
  const auto all = scores(lookahead_of(state), 700, Search::kExhaustive);
  const auto few = scores(lookahead_of(state), 1, Search::kExhaustive);
  EXPECT_GT(std::ranges::count(few, -HUGE_VAL), 680);
  for (std::size_t q = 0; q < few.size(); ++q) EXPECT_TRUE(few[q] == -HUGE_VAL || few[q] == all[q]);
}

TEST(Search, EqualRowsTieHoweverManyThereAre) {
  PoolState state = random_state({.unlabelled = 300});
  Matrix pool = *state.pool;
  pool.bottomRows(290).rowwise() = pool.row(15).eval();
  expect_as_reference(lookahead_of(with_pool(state, pool)));
}

TEST(Search, ServesEveryKernel) {
  for (const Kernel kernel :
       {Kernel::kMatern32, Kernel::kMatern52, Kernel::kTanimoto, Kernel::kLaplace}) {
    const PoolState state = random_state(
        {.features = 12, .signal_variance = 250, .length = 4, .components = 2, .kernel = kernel});
    expect_as_reference(lookahead_of(state));
  }
}

TEST(Search, AveragesOverLookaheads) {
  const PoolState a = random_state({});
  const PoolState b = random_state({.signal_variance = 90, .length = 0.8});
  const std::vector<Lookahead> both = {lookahead_of(a), lookahead_of(b)};
  std::vector<double> mean = scores(both[0], 60, Search::kReference);
  const std::vector<double> second = scores(both[1], 60, Search::kReference);
  for (std::size_t q = 0; q < mean.size(); ++q) mean[q] = (mean[q] + second[q]) / 2;
  const std::vector<double> found = lookahead_scores(both, 1, Search::kExhaustive, here());
  const Index best = rank(mean, 1)[0];
  EXPECT_EQ(rank(found, 1)[0], best);
  EXPECT_NEAR(found[best], mean[best], kTolerance);
}

}  // namespace
}  // namespace prospect::test
