// What must hold of any problem, on seeded random ones; and the cases that break other libraries.
#include "base/random.hpp"
#include "model/features.hpp"
#include "prospect/learner.hpp"
#include "strategy/registry.hpp"
#include "support/files.hpp"
#include "support/problems.hpp"

namespace prospect::test {
namespace {

/// The pool is taken as it is, without scaling.
Learner learner_of(const Matrix& pool, const std::vector<Label>& labels, Options options = {},
                   const CostMatrix& costs = {}) {
  options.model.standardise = false;
  const auto values = span_of(costs.values);
  return Learner({PoolSpace{lent(pool)}, costs.classes(), {values.begin(), values.end()}, labels},
                 options, {1});
}

Vector p_of(const Learner& learner) {
  const Predictions at = learner.predict();
  return Vector::NullaryExpr(std::ssize(at.decisions), [&](Index row) { return at.of(row)[1]; });
}

/// A labelled row gets 0.
Vector scores_of(const Learner& learner) {
  Vector scores = Vector::Zero(p_of(learner).size());
  for (const Pick& pick : learner.rank()) scores[pick.query.rows[0]] = pick.score;
  return scores;
}

Options using_strategy(const char* strategy) {
  return {.model = {}, .costs = {}, .strategy = strategy};
}

PoolState problem(std::uint64_t seed) {
  const auto varied = static_cast<Index>(seed);
  return random_state({.unlabelled = 40,
                       .labelled = 4 + varied % 14,
                       .features = 1 + varied % 5,
                       .components = 1 + varied % 3,
                       .seed = seed},
                      {1, 0.5 * static_cast<double>(1 + seed % 6)});
}

TEST(Property, PermutingRowsPermutesScores) {
  for (std::uint64_t seed = 1; seed <= 12; ++seed) {
    const PoolState state = problem(seed);
    Rows order = consecutive(state.pool->rows());
    Rng rng(seed);
    for (Index i = std::ssize(order); i > 1; --i) std::swap(order[i - 1], order[rng.below(i)]);
    std::vector<Label> moved;
    for (const auto& [row, value] : state.labels)
      moved.push_back({std::ranges::find(order, row) - order.begin(), value});
    std::ranges::sort(moved);
    for (const char* strategy : {"expected-cost", "expected-cost:update=site", "bald", "ivm"}) {
      const Options options = using_strategy(strategy);
      EXPECT_LT(largest_gap(scores_of(learner_of(*state.pool, state.labels, options))(order),
                            scores_of(learner_of((*state.pool)(order, kAll), moved, options))),
                1e-7)
          << seed << ' ' << strategy;
    }
  }
}

TEST(Property, SwappingClassesAndCostsMirrorsPAndKeepsScores) {
  for (std::uint64_t seed = 1; seed <= 12; ++seed) {
    const PoolState state = problem(seed);
    std::vector<Label> swapped = state.labels;
    for (Label& label : swapped) label.value = 1 - label.value;
    const Learner one = learner_of(*state.pool, state.labels, {}, CostMatrix::of({1, 3}));
    const Learner other = learner_of(*state.pool, swapped, {}, CostMatrix::of({3, 1}));
    EXPECT_LT(largest_gap(p_of(one), 1 - p_of(other).array()), 1e-12);
    EXPECT_LT(largest_gap(scores_of(one), scores_of(other)), 1e-12);
  }
}

TEST(Property, TheJointGainIsNeverNegative) {
  for (std::uint64_t seed = 1; seed <= 30; ++seed) {
    const PoolState state = problem(seed);
    const Classifier& one = state.classifiers[0];
    for (const auto& [loss, strategy] : {std::pair(Loss::kCost, "expected-cost"),
                                         {Loss::kBrier, "expected-cost:loss=brier"},
                                         {Loss::kLog, "expected-cost:loss=log"}}) {
      for (const auto& [row, score, risk] :
           score_all(*StrategySpec::parse(strategy).make(), state, Dispatcher::in_place())) {
        const double own = Criterion{one.costs, loss}.risk(one.pool->p[row], one.pool->not_p[row]);
        EXPECT_GE(score - own / 40, -1e-14) << seed << ' ' << strategy;
      }
    }
  }
}

TEST(Property, TwoClassesWithAClassifierEachGiveTheBinaryPicks) {
  Dispatcher& here = Dispatcher::in_place();
  for (std::uint64_t seed = 1; seed <= 30; ++seed) {
    PoolState state = problem(seed);
    const auto strategy = StrategySpec::parse(seed % 3 == 0 ? "bald" : "expected-cost").make();
    const auto hyperprior = share(make_hyperprior({}, *state.pool));
    const auto pick = [&](const Rows& positives) {
      const Examples examples = Examples::of(*state.pool, state.labels);
      state.classifiers = classifiers_of(
          fit_mixtures(hyperprior, examples, positives, {}, here, state.notes), state.costs);
      state.predict(here);
      return choose(*strategy, state, 1, here)[0].row;
    };
    for (int i = 0; i < 5; ++i) {
      const Index row = pick({1});
      ASSERT_EQ(pick({0, 1}), row) << seed;
      state.labels.push_back({row, (*state.pool)(row, 0) > 0 ? 1 : 0});
    }
  }
}

TEST(Property, ManyClassesSumTheScoresOfEachAgainstTheRest) {
  PoolState state = random_state({.labelled = 15});
  for (Label& label : state.labels) label.value += (*state.pool)(label.row, 1) > 0.5 ? 1 : 0;
  const CostMatrix costs{Matrix{{0, 1, 3}, {2, 0, 1}, {6, 4, 0}}};
  const std::array<Costs, 3> against_rest = {{{4, 2}, {2.5, 1.5}, {2, 5}}};

  for (const char* strategy : {"expected-cost", "bald"}) {
    Vector sum = Vector::Zero(state.pool->rows());
    for (Index k = 0; k < 3; ++k) {
      std::vector<Label> labels = state.labels;
      for (Label& label : labels) label.value = label.value == k ? 1 : 0;
      sum += scores_of(learner_of(*state.pool, labels, using_strategy(strategy),
                                  CostMatrix::of(against_rest.at(k))));
    }
    Options options = using_strategy(strategy);
    options.model.multiclass = Multiclass::kOneVsRest;
    EXPECT_LT(largest_gap(scores_of(learner_of(*state.pool, state.labels, options, costs)), sum),
              1e-12)
        << strategy;
  }
}

/// The default model, and a fixed one that is very sure of itself.
std::vector<Options> both_models() {
  Options fixed;
  fixed.model.length_scale = {5};
  fixed.model.signal_variance = 1e4;
  return {{}, fixed};
}

TEST(HardCase, EqualRowsWithOppositeLabelsAreATossUp) {
  for (const Options& options : both_models()) {
    const Vector p =
        p_of(learner_of(Vector{{0, 0, 0, 0, 0, 3}}, {{0, 0}, {1, 1}, {2, 1}, {3, 0}}, options));
    EXPECT_LT(largest_gap(p, Vector::Constant(6, 0.5)), 1e-6);
  }
}

TEST(HardCase, SeparableClustersAreSureAndOneUnlikelyLabelDoesNotUpsetThem) {
  Rng rng(1);
  const Matrix pool = Matrix::NullaryExpr(
      100, 2, [&](Index row, Index) { return 0.01 * rng.normal() + (row % 2 == 1 ? 10 : -10); });
  std::vector<Label> labels;
  for (Index row = 0; row < 80; ++row) labels.push_back({row, row % 2});
  for (const Options& options : both_models()) {
    for (const double least : {0.97, 0.9}) {
      labels[0].value = least < 0.97 ? 1 : 0;
      const Learner learner = learner_of(pool, labels, options);
      const Vector p = p_of(learner);
      for (Index row = 80; row < 100; ++row) EXPECT_GT(row % 2 == 1 ? p[row] : 1 - p[row], least);
      EXPECT_TRUE(scores_of(learner).allFinite());
    }
  }
}

TEST(HardCase, MoreFeaturesThanRowsStillLearn) {
  Rng rng(1);
  const Matrix pool = Matrix::NullaryExpr(
      30, 600, [&](Index row, Index) { return rng.normal() + (row % 2 == 1 ? 0.3 : -0.3); });
  const Vector p = p_of(learner_of(pool, {{0, 0}, {1, 1}, {2, 0}, {3, 1}, {4, 0}, {5, 1}}));
  for (Index row = 6; row < 30; ++row) EXPECT_GT(row % 2 == 1 ? p[row] : 1 - p[row], 0.5);
}

TEST(HardCase, LabelsOneAtATimeGiveTheColdFit) {
  const PoolState state = random_state({.labelled = 25});
  for (const Options& options : both_models()) {
    Learner warm = learner_of(*state.pool, {}, options);
    for (const auto& [row, value] : state.labels) warm.tell(Query::row(row), value);
    EXPECT_LT(largest_gap(p_of(warm), p_of(learner_of(*state.pool, state.labels, options))), 1e-8);
  }
}

}  // namespace
}  // namespace prospect::test
