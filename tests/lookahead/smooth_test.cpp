#include "lookahead/smooth.hpp"

#include "base/random.hpp"
#include "lookahead/search.hpp"
#include "strategy/climb.hpp"
#include "strategy/registry.hpp"
#include "support/files.hpp"
#include "support/problems.hpp"

namespace prospect::test {
namespace {

constexpr std::array kAims = {"expected-cost", "expected-cost:loss=brier", "expected-cost:loss=log",
                              "bald", "bald:about=hyperparameters"};

/// Its targets are a table of their own, as they are for a point that is in no pool.
Step step_with_targets(Kernel kernel, Index components) {
  Step step = random_step({.unlabelled = 8, .components = components, .kernel = kernel}, {1, 2});
  step.targets = random_step({.unlabelled = 80, .seed = 2}).pool;
  Belief& belief = step.classifiers[0].belief;
  belief = believe(belief.model, step.pool, step.targets, Dispatcher::in_place());
  return step;
}

SmoothScore smooth_score(const Step& step, const Strategy& strategy) {
  const auto [about, loss] = dynamic_cast<const Smooth&>(strategy).aim();
  const auto& [positive, costs, belief] = step.classifiers[0];
  return {Outlook(belief, {}, target_rows(step), {costs, loss}).problem, about};
}

TEST(Smooth, IsThePoolsScoreAndItsGradientMatchesFiniteDifferences) {
  using enum Kernel;
  for (const auto& [kernel, components] : {std::pair(kSquaredExponential, 1),
                                           {kSquaredExponential, 3},
                                           {kMatern32, 2},
                                           {kMatern52, 2}}) {
    const Step step = step_with_targets(kernel, components);
    for (const char* aim : kAims) {
      SCOPED_TRACE(name_of(kernel) + ' ' + aim);
      const auto strategy = StrategySpec::parse(aim).make();
      const SmoothScore score = smooth_score(step, *strategy);
      for (const Suggestion& one : score_all(*strategy, step, Dispatcher::in_place())) {
        const Vector x = step.pool->row(one.row);
        Vector gradient = Vector::Zero(3);
        Vector unused = gradient;
        EXPECT_NEAR(score(x, gradient), one.score, 1e-9);
        for (Index i = 0; i < 3; ++i) {
          const Vector h = 1e-5 * Vector::Unit(3, i);
          EXPECT_NEAR(gradient[i], (score(x + h, unused) - score(x - h, unused)) / 2e-5, 1e-7);
        }
      }
    }
  }
}

TEST(Climb, StaysInTheBoxAndReachesTheBestOfADenseSample) {
  const Step step = step_with_targets(Kernel::kSquaredExponential, 2);
  for (const char* aim : {"expected-cost", "bald"}) {
    const auto strategy = StrategySpec::parse(aim).make();
    const SmoothScore score = smooth_score(step, *strategy);
    const auto best_of = [&](const Matrix& points) {
      Vector unused = Vector::Zero(3);
      double best = 0;
      for (const auto& x : points.rowwise()) best = std::max(best, score(x, unused));
      return best;
    };
    const Matrix ends = climb(dynamic_cast<const Smooth&>(*strategy), step, candidate_rows(step),
                              {{-1, -1, -1}, {1, 1, 1}}, Dispatcher::in_place());
    Rng rng(1);
    EXPECT_LE(ends.cwiseAbs().maxCoeff(), 1);
    EXPECT_GT(best_of(ends),
              0.98 * best_of(Matrix::NullaryExpr(1000, 3, [&] { return 2 * rng.uniform() - 1; })))
        << aim;
  }
}

}  // namespace
}  // namespace prospect::test
