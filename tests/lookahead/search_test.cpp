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

std::vector<double> scores(const Outlook& outlook, Index wanted, Search search) {
  return lookahead_scores({outlook}, wanted, search, here());
}

/// The quadrature promises 1e-12 a pair; cancellation in c adds to that as the variance grows.
constexpr double kTolerance = 2e-11;

void expect_as_reference(const Outlook& outlook) {
  const Lookahead& problem = outlook.problem;
  const Vector expected = reference_gains(problem, here());
  const Rows best = rank(scores(outlook, 3, Search::kReference), 3);
  on_every_instruction_set([&] {
    EXPECT_LT(largest_gap(pair_gains(problem, here()), expected), kTolerance);
    EXPECT_EQ(rank(scores(outlook, 3, Search::kExhaustive), 3), best);
    if (problem.criterion.update == Update::kJoint && problem.criterion.loss != Loss::kLog) {
      EXPECT_GT((gain_bounds(outlook, here()) - expected).minCoeff(), -1e-15);
    }
  });
}

TEST(Search, PicksTheReferenceRowsOnRandomProblems) {
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    SCOPED_TRACE(seed);
    Rng rng(seed);
    const Step step = random_step({.unlabelled = 30 + rng.below(60),
                                   .labelled = rng.below(40),
                                   .features = 1 + rng.below(seed % 2 == 0 ? 3 : 30),
                                   .signal_variance = std::pow(10, static_cast<double>(seed % 5)),
                                   .length = 0.3 * std::pow(30, rng.uniform()),
                                   .components = seed % 3 == 0 ? 3 : 1,
                                   .seed = seed},
                                  {1, seed % 4 == 0 ? 7.0 : 1.0});
    expect_as_reference(outlook_of(step));
  }
}

TEST(Search, PicksTheReferenceRowsAtAwkwardSizes) {
  for (const Index size : {1, 2, 15, 17, 63, 64, 65, 255, 256, 257, 515}) {
    SCOPED_TRACE(size);
    const Step step = random_step({.unlabelled = size, .signal_variance = size % 2 == 0 ? 1e4 : 8});
    expect_as_reference(outlook_of(step));
  }
}

TEST(Search, ServesEveryUpdateAndLossAlsoForMixtures) {
  for (const Index components : {1, 3}) {
    const Step step =
        random_step({.unlabelled = 37, .signal_variance = 250, .components = components}, {3, 1});
    for (const Loss loss : {Loss::kCost, Loss::kBrier, Loss::kLog}) {
      expect_as_reference(outlook_of(step, Update::kJoint, loss));
      expect_as_reference(outlook_of(step, Update::kSite, loss));
      const Lookahead refit = outlook_of(step, Update::kRefit, loss).problem;
      EXPECT_LT(largest_gap(refit_gains(refit, here()), reference_gains(refit, here())), 1e-9);
    }
  }
}

TEST(Search, TakesCandidatesAndWeightedTargetsAsSeparateSets) {
  const Step step = random_step({.unlabelled = 300});
  const Shared<Vector> weights = share(Vector(Vector::LinSpaced(300, 0, 2.0 / 300)));
  for (const Rows& candidates : {consecutive(40, 240), consecutive(200, 70), consecutive(300)}) {
    Outlook outlook = outlook_of(step);
    outlook.problem = outlook.problem.only(candidates);
    expect_as_reference(outlook);
    outlook.problem.weights = weights;
    expect_as_reference(outlook);
  }
  const SharedMatrix others = random_step({.unlabelled = 290, .seed = 9}).pool;
  expect_as_reference({believe(step.classifiers[0].belief.model, step.pool, others, here()),
                       target_rows(step),
                       all_rows(others),
                       {}});
}

TEST(Search, SurvivesAnOutlierThatSinglePrecisionCannotHold) {
  const Step step = random_step({.unlabelled = 100});
  Matrix pool = *step.pool;
  pool.bottomRows(2).setConstant(1e40);
  expect_as_reference(outlook_of(with_pool(step, pool)));
}

TEST(Search, BoundsHoldWhereTilesAreSkippedAndPanelsOutnumberTheCache) {
  const Step step =
      random_step({.unlabelled = 17'000, .labelled = 150, .features = 1, .length = 2});
  const Outlook outlook = outlook_of(step);
  const Rows sample = united(Rng(1).sample(17'000, 300), {});
  const Vector exact = pair_gains(outlook.problem.only(sample), here());
  const Vector bounds = gain_bounds(outlook, here())(sample);
  EXPECT_GT((bounds - exact).minCoeff(), -1e-15);
  EXPECT_LT((bounds - exact).maxCoeff(), 0.1 * exact.maxCoeff());

  const PanelCache<Series> panels(outlook.problem, true, Form::kWhitened, 0);
  Rows sure;
  for (Index x = 0; std::ssize(sure) < 200; ++x) {
    if (step.classifiers[0].belief.pool->p[150 + x] < 0.01) sure.push_back(x);
  }
  Lookahead among_sure = outlook.problem.only(sure);
  among_sure.targets = among_sure.candidates;
  const Series side = PanelCache<Series>(among_sure, true, Form::kWhitened, 0).get(0)->side;
  EXPECT_LT(side.sigma_over_tail * side.sigma_over_margin, 1);
  EXPECT_LT(reference_gains(among_sure, here()).maxCoeff(), 1e-16);
  EXPECT_GT(panels.get(0)->side.sigma_over_tail * panels.get(0)->side.sigma_over_margin, 1);
}

TEST(Search, TheLocalLookaheadIsTheWholeOneOnTheRowsNearEachCandidate) {
  const Step step = random_step({.unlabelled = 40, .labelled = 15, .length = 1});
  const Posterior& whole = step.classifiers[0].belief.model->front().posterior;
  for (const Update update : {Update::kJoint, Update::kRefit}) {
    Lookahead problem = outlook_of(step, update).problem;
    problem.criterion.locality = 1e-200;
    EXPECT_LT(largest_gap(local_gains(problem, here()), reference_gains(problem, here())), 1e-8);

    problem.criterion.locality = 0.2;
    const Vector k = plain_covariance(whole.prior, *step.pool, step.pool->row(15));
    Rows labels;
    Rows targets;
    for (Index row = 0; row < k.size(); ++row) {
      if (k[row] >= 0.2 * whole.prior.signal_variance) (row < 15 ? labels : targets).push_back(row);
    }
    ASSERT_TRUE(labels.size() < 15 && targets.size() > 1 && targets.size() < 40);
    const Lookahead near{share(Mixture{{1, fit(whole.prior, whole.data.subset(labels))}}),
                         {step.pool, share(Rows{15})},
                         {step.pool, share(targets)},
                         problem.criterion};
    EXPECT_NEAR(local_gains(problem, here())[0],
                reference_gains(near, here())[0] * static_cast<double>(targets.size()) / 40, 1e-9);
  }
}

TEST(Search, RulesOutMostCandidatesAndGivesTheRestTheirFullScores) {
  const Step step = random_step({.unlabelled = 700, .labelled = 25, .features = 8, .length = 3});
  const auto all = scores(outlook_of(step), 700, Search::kExhaustive);
  const auto few = scores(outlook_of(step), 1, Search::kExhaustive);
  EXPECT_GT(std::ranges::count(few, -HUGE_VAL), 680);
  for (std::size_t q = 0; q < few.size(); ++q) EXPECT_TRUE(few[q] == -HUGE_VAL || few[q] == all[q]);
}

TEST(Search, EqualRowsTieHoweverManyThereAre) {
  Step step = random_step({.unlabelled = 300});
  Matrix pool = *step.pool;
  pool.bottomRows(290).rowwise() = pool.row(15).eval();
  expect_as_reference(outlook_of(with_pool(step, pool)));
}

TEST(Search, ServesEveryKernel) {
  for (const Kernel kernel : {Kernel::kMatern32, Kernel::kMatern52, Kernel::kTanimoto}) {
    const Step step = random_step(
        {.features = 12, .signal_variance = 250, .length = 4, .components = 2, .kernel = kernel});
    expect_as_reference(outlook_of(step));
  }
}

TEST(Search, AveragesOverOutlooks) {
  const Step a = random_step({});
  const Step b = random_step({.signal_variance = 90, .length = 0.8});
  const std::vector<Outlook> both = {outlook_of(a), outlook_of(b)};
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
