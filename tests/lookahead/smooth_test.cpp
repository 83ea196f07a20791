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
PoolState state_with_targets(Kernel kernel, Index components) {
  const PoolState state =
      random_state({.unlabelled = 8, .components = components, .kernel = kernel}, {1, 2});
  return with_pool(state, *state.pool, random_state({.unlabelled = 80, .seed = 2}).pool);
}

SmoothScore smooth_score(const PoolState& state, const Acquisition& strategy) {
  const auto [about, loss] = *strategy.traits().smooth;
  return {lookahead_of(state, Update::kJoint, loss), about};
}

TEST(Smooth, IsThePoolsScoreAndItsGradientMatchesFiniteDifferences) {
  using enum Kernel;
  for (const auto& [kernel, components] : {std::pair(kSquaredExponential, 1),
                                           {kSquaredExponential, 3},
                                           {kMatern32, 2},
                                           {kMatern52, 2},
                                           {kLaplace, 2}}) {
    const PoolState state = state_with_targets(kernel, components);
    for (const char* aim : kAims) {
      SCOPED_TRACE(name_of(kernel) + ' ' + aim);
      const auto strategy = StrategySpec::parse(aim).make();
      const SmoothScore score = smooth_score(state, *strategy);
      for (const ScoredRow& one : score_all(*strategy, state, Dispatcher::in_place())) {
        const Vector x = state.pool->row(one.row);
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
  const PoolState state = state_with_targets(Kernel::kSquaredExponential, 2);
  for (const char* aim : {"expected-cost", "bald"}) {
    const auto strategy = StrategySpec::parse(aim).make();
    const SmoothScore score = smooth_score(state, *strategy);
    const auto best_of = [&](const Matrix& points) {
      Vector unused = Vector::Zero(3);
      double best = 0;
      for (const auto& x : points.rowwise()) best = std::max(best, score(x, unused));
      return best;
    };
    const Matrix ends = climb(*strategy, state, state.candidate_rows(), {{-1, -1, -1}, {1, 1, 1}},
                              Dispatcher::in_place());
    Rng rng(1);
    EXPECT_LE(ends.cwiseAbs().maxCoeff(), 1);
    EXPECT_GT(best_of(ends),
              0.98 * best_of(Matrix::NullaryExpr(1000, 3, [&] { return 2 * rng.uniform() - 1; })))
        << aim;
  }
}

}  // namespace
}  // namespace prospect::test
