// The tuned path against the plain one.
#include "lookahead/search.hpp"

#include <gtest/gtest.h>

#include "core/random.hpp"
#include "core/ranking.hpp"
#include "lookahead/pair_sums.hpp"
#include "lookahead/reference.hpp"
#include "lookahead/refit.hpp"
#include "support/problems.hpp"

namespace prospect::test {
namespace {

Dispatcher& here() { return Dispatcher::in_place(); }

std::vector<double> scores(const Step& step, const Lookahead& problem, Index wanted,
                           Search search) {
  return lookahead_scores({{problem, step.belief.pool}}, wanted, search, here());
}

/// The quadrature promises 1e-12 a pair; cancellation in c adds to that as the variance grows.
constexpr double kTolerance = 2e-11;

void expect_as_reference(const Step& step, const Lookahead& problem) {
  const Vector expected = reference_gains(problem, here());
  const Rows best = rank(scores(step, problem, 3, Search::kReference), 3);
  on_every_instruction_set([&] {
    EXPECT_LT(largest_gap(pair_gains(problem, here()), expected), kTolerance);
    EXPECT_EQ(rank(scores(step, problem, 3, Search::kExhaustive), 3), best);
    if (problem.criterion.sparse()) {
      EXPECT_GT((gain_bounds(problem, here()) - expected).minCoeff(), -1e-15);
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
    expect_as_reference(step, lookahead_of(step));
  }
}

TEST(Search, PicksTheReferenceRowsAtAwkwardSizes) {
  for (const Index size : {1, 2, 15, 17, 63, 64, 65, 255, 256, 257, 515}) {
    SCOPED_TRACE(size);
    const Step step = random_step({.unlabelled = size, .signal_variance = size % 2 == 0 ? 1e4 : 8});
    expect_as_reference(step, lookahead_of(step));
  }
}

TEST(Search, ServesEveryUpdateAndLossAlsoForMixtures) {
  for (const Index components : {1, 3}) {
    const Step step =
        random_step({.unlabelled = 37, .signal_variance = 250, .components = components}, {3, 1});
    for (const Loss loss : {Loss::kCost, Loss::kBrier, Loss::kLog}) {
      expect_as_reference(step, lookahead_of(step, Update::kJoint, loss));
      expect_as_reference(step, lookahead_of(step, Update::kSite, loss));
      const Lookahead refit = lookahead_of(step, Update::kRefit, loss);
      EXPECT_LT(largest_gap(refit_gains(refit, here()), reference_gains(refit, here())), 1e-9);
    }
  }
}

TEST(Search, TakesCandidatesAndWeightedTargetsAsSeparateSets) {
  const Step step = random_step({.unlabelled = 300});
  Lookahead problem = lookahead_of(step);
  problem.weights = share(Vector(Vector::LinSpaced(300, 0, 2.0 / 300)));
  expect_as_reference(step, problem.only(consecutive(40, 240)));
  expect_as_reference(step, problem.only(consecutive(200, 70)));
  problem.targets = all_rows(random_step({.unlabelled = 290, .seed = 9}).pool);
  expect_as_reference(step, problem);
}

TEST(Search, SurvivesAnOutlierThatSinglePrecisionCannotHold) {
  Step step = random_step({.unlabelled = 100});
  Matrix pool = *step.pool;
  pool.bottomRows(2).setConstant(1e40);
  step.pool = share(pool);
  step.belief.pool = share(marginals(*step.belief.model, pool, consecutive(pool.rows())));
  expect_as_reference(step, lookahead_of(step));
}

TEST(Search, RulesOutMostCandidatesAndGivesTheRestTheirFullScores) {
  const Step step = random_step({.unlabelled = 700, .labelled = 25, .features = 8, .length = 3});
  const auto all = scores(step, lookahead_of(step), 700, Search::kExhaustive);
  const auto few = scores(step, lookahead_of(step), 1, Search::kExhaustive);
  EXPECT_GT(std::ranges::count(few, -HUGE_VAL), 680);
  for (std::size_t q = 0; q < few.size(); ++q) EXPECT_TRUE(few[q] == -HUGE_VAL || few[q] == all[q]);
}

TEST(Search, EqualRowsTieHoweverManyThereAre) {
  Step step = random_step({.unlabelled = 300});
  Matrix pool = *step.pool;
  pool.bottomRows(290).rowwise() = pool.row(15).eval();
  step.pool = share(pool);
  step.belief.pool = share(marginals(*step.belief.model, pool, consecutive(pool.rows())));
  expect_as_reference(step, lookahead_of(step));
}

TEST(Search, ServesEveryKernel) {
  for (const Kernel kernel : {Kernel::kMatern32, Kernel::kMatern52, Kernel::kTanimoto}) {
    const Step step = random_step(
        {.features = 12, .signal_variance = 250, .length = 4, .components = 2, .kernel = kernel});
    expect_as_reference(step, lookahead_of(step));
  }
}

TEST(Search, AveragesOverOutlooks) {
  const Step a = random_step({});
  const Step b = random_step({.signal_variance = 90, .length = 0.8});
  const std::vector<Outlook> both = {{lookahead_of(a), a.belief.pool},
                                     {lookahead_of(b), b.belief.pool}};
  std::vector<double> mean = scores(a, both[0].problem, 60, Search::kReference);
  const std::vector<double> second = scores(b, both[1].problem, 60, Search::kReference);
  for (std::size_t q = 0; q < mean.size(); ++q) mean[q] = (mean[q] + second[q]) / 2;
  const std::vector<double> found = lookahead_scores(both, 1, Search::kExhaustive, here());
  const Index best = rank(mean, 1)[0];
  EXPECT_EQ(rank(found, 1)[0], best);
  EXPECT_NEAR(found[best], mean[best], kTolerance);
}

}  // namespace
}  // namespace prospect::test
