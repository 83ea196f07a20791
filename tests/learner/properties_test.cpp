// What must hold of any problem, on seeded random ones; and the cases that break other libraries.
#include "base/random.hpp"
#include "learner/learner.hpp"
#include "strategy/registry.hpp"
#include "support/files.hpp"
#include "support/problems.hpp"

namespace prospect::test {
namespace {

Learner learner_of(const MatrixView& pool, const std::vector<Label>& labels,
                   const Options& options = {}, const Setting& setting = {}) {
  Learner learner(
      freeze(Matrix(pool)), options, Dispatcher::in_place(), [](const std::string&) {}, setting);
  learner.observe(labels);
  return learner;
}

Vector p_of(Learner learner) { return learner.step().classifiers[0].belief.pool->p; }

/// 0 for a labelled row.
Vector scores_of(const Step& step, const char* strategy) {
  Vector scores = Vector::Zero(step.pool->rows());
  for (const Suggestion& one :
       score_all(*StrategySpec::parse(strategy).make(), step, Dispatcher::in_place()))
    scores[one.row] = one.score;
  return scores;
}

Step problem(std::uint64_t seed) {
  const auto varied = static_cast<Index>(seed);
  return random_step({.unlabelled = 40,
                      .labelled = 4 + varied % 14,
                      .features = 1 + varied % 5,
                      .components = 1 + varied % 3,
                      .seed = seed},
                     {1, 0.5 * static_cast<double>(1 + seed % 6)});
}

TEST(Property, PermutingRowsPermutesScores) {
  for (std::uint64_t seed = 1; seed <= 12; ++seed) {
    const Step step = problem(seed);
    Rows order = consecutive(step.pool->rows());
    Rng rng(seed);
    for (Index i = std::ssize(order); i > 1; --i) std::swap(order[i - 1], order[rng.below(i)]);
    std::vector<Label> moved;
    for (const auto& [row, value] : step.labels)
      moved.push_back({std::ranges::find(order, row) - order.begin(), value});
    std::ranges::sort(moved);
    const Step before = learner_of(*step.pool, step.labels).step();
    const Step after = learner_of(Matrix((*step.pool)(order, kAll)), moved).step();
    for (const char* strategy : {"expected-cost", "expected-cost:update=site", "bald", "ivm"}) {
      EXPECT_LT(largest_gap(scores_of(before, strategy)(order), scores_of(after, strategy)), 1e-7)
          << seed << ' ' << strategy;
    }
  }
}

TEST(Property, SwappingClassesAndCostsMirrorsPAndKeepsScores) {
  for (std::uint64_t seed = 1; seed <= 12; ++seed) {
    const Step step = problem(seed);
    std::vector<Label> swapped = step.labels;
    for (Label& label : swapped) label.value = 1 - label.value;
    Learner one = learner_of(*step.pool, step.labels, {}, {CostMatrix::of({1, 3})});
    Learner other = learner_of(*step.pool, swapped, {}, {CostMatrix::of({3, 1})});
    EXPECT_LT(largest_gap(p_of(one), 1 - p_of(other).array()), 1e-12);
    EXPECT_LT(largest_gap(scores_of(one.step(), "expected-cost"),
                          scores_of(other.step(), "expected-cost")),
              1e-12);
  }
}

TEST(Property, TheJointGainIsNeverNegative) {
  for (std::uint64_t seed = 1; seed <= 30; ++seed) {
    const Step step = problem(seed);
    const auto& [positive, costs, belief] = step.classifiers[0];
    for (const auto& [loss, strategy] : {std::pair(Loss::kCost, "expected-cost"),
                                         {Loss::kBrier, "expected-cost:loss=brier"},
                                         {Loss::kLog, "expected-cost:loss=log"}}) {
      const Vector scores = scores_of(step, strategy);
      for (const Index row : unlabelled_rows(step)) {
        const double own =
            Criterion{costs, loss}.risk(belief.pool->p[row], belief.pool->not_p[row]);
        EXPECT_GE(scores[row] - own / 40, -1e-14) << seed << ' ' << strategy;
      }
    }
  }
}

TEST(Property, TwoClassesWithAClassifierEachGiveTheBinaryPicks) {
  for (std::uint64_t seed = 1; seed <= 30; ++seed) {
    const Step step = problem(seed);
    const auto strategy = StrategySpec::parse(seed % 3 == 0 ? "bald" : "expected-cost").make();
    Learner binary = learner_of(*step.pool, step.labels, {}, {step.costs});
    Learner general = learner_of(*step.pool, step.labels, {}, {step.costs, {}, {}, true});
    ASSERT_EQ(general.models().size(), 2);
    for (int i = 0; i < 5; ++i) {
      const Index row = choose(*strategy, binary.step(), 1, Dispatcher::in_place())[0].row;
      ASSERT_EQ(choose(*strategy, general.step(), 1, Dispatcher::in_place())[0].row, row) << seed;
      for (Learner* one : {&binary, &general})
        one->observe({{row, (*step.pool)(row, 0) > 0 ? 1 : 0}});
    }
  }
}

TEST(Property, ManyClassesSumTheScoresOfEachAgainstTheRest) {
  Step step = random_step({.labelled = 15});
  for (Label& label : step.labels) label.value += (*step.pool)(label.row, 1) > 0.5 ? 1 : 0;
  const CostMatrix costs{Matrix{{0, 1, 3}, {2, 0, 1}, {6, 4, 0}}};
  const std::array<Costs, 3> against_rest = {{{4, 2}, {2.5, 1.5}, {2, 5}}};
  const Step all = learner_of(*step.pool, step.labels, {}, {costs}).step();
  for (const char* strategy : {"expected-cost", "bald"}) {
    Vector sum = Vector::Zero(step.pool->rows());
    for (Index k = 0; k < 3; ++k) {
      std::vector<Label> labels = step.labels;
      for (Label& label : labels) label.value = label.value == k ? 1 : 0;
      sum +=
          scores_of(learner_of(*step.pool, labels, {}, {CostMatrix::of(against_rest.at(k))}).step(),
                    strategy);
    }
    EXPECT_LT(largest_gap(scores_of(all, strategy), sum), 1e-12) << strategy;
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
      Learner learner = learner_of(pool, labels, options);
      const Vector p = p_of(learner);
      for (Index row = 80; row < 100; ++row) EXPECT_GT(row % 2 == 1 ? p[row] : 1 - p[row], least);
      EXPECT_TRUE(scores_of(learner.step(), "expected-cost").allFinite());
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
  const Step step = random_step({.labelled = 25});
  for (const Options& options : both_models()) {
    Learner warm = learner_of(*step.pool, {}, options);
    for (const Label& label : step.labels) warm.observe({label});
    EXPECT_LT(largest_gap(p_of(warm), p_of(learner_of(*step.pool, step.labels, options))), 1e-8);
  }
}

}  // namespace
}  // namespace prospect::test
