#include "study/simulate.hpp"

#include "model/features.hpp"
#include "model/fitted_model.hpp"
#include "prospect/learner.hpp"
#include "strategy/registry.hpp"

namespace prospect {
namespace {

/// Returns the numeric answer of a row of the pool, if it has one and `from_values` is set.
std::optional<double> value_for(const Trial& trial, bool from_values, Index row) {
  return from_values && std::isfinite(trial.values[row]) ? std::optional(trial.values[row])
                                                         : std::nullopt;
}

bool learns_values(const Trial& trial, const Options& options) {
  return trial.numbers && (options.goal == GoalKind::kRegress ||
                           StrategySpec::parse(options.strategy).make()->traits().reads_values);
}

/// Returns a learner of the trial's pool that starts from `labels`. It scales the pool as the trial
/// did, so its fitted model can predict the trial's scaled test rows.
Learner learner_for(const Trial& trial, const Options& options, const std::vector<Label>& labels) {
  const auto costs = span_of(trial.costs.values);
  Problem problem{
      PoolSpace{lent(trial.unscaled_pool)}, trial.costs.classes(), {costs.begin(), costs.end()}};
  if (learns_values(trial, options)) problem.numbers = trial.numbers;
  for (const Label& label : labels) {
    if (const auto value = value_for(trial, problem.numbers.has_value(), label.row)) {
      problem.numbers->known.push_back({label.row, *value});
    } else {
      problem.labels.push_back(label);
    }
  }
  return Learner(std::move(problem), options, {.threads = 1});
}

/// Returns the figures of the learner's model on the test rows. The merit of a decision is
/// log(least expected cost of another / its own), which still ranks rows where p rounds to 1.
Figures assess_learner(const Learner& learner, const Trial& trial, GoalKind goal) {
  const Predictions at = learner.model().fitted().predict(trial.test, Dispatcher::in_place());
  Matrix merits(trial.test->rows(), trial.costs.classes());
  for (Index row = 0; row < merits.rows(); ++row) {
    const Vector p = Eigen::Map<const Vector>(at.of(row).data(), at.classes);
    const Vector costs = trial.costs.expected(p).array().log();
    for (Index k = 0; k < costs.size(); ++k) {
      Vector others = costs;
      others[k] = HUGE_VAL;
      merits(row, k) = others.minCoeff() - costs[k];
    }
  }
  Figures figures = assess(merits.rightCols(std::ssize(positives_of(at.classes))),
                           trial.test_classes, trial.costs);
  figures[kRisk] = learner.risk();
  if (goal == GoalKind::kRegress)
    figures[kCost] =
        (Eigen::Map<const Vector>(at.value.data(), trial.test_values.size()) - trial.test_values)
            .cwiseAbs2()
            .mean();
  return figures;
}

/// Returns the figures on the test rows of a strategy's own classifier, trained on `examples`.
Figures assess_own_classifier(const DecisionValues& own, const Examples& examples,
                              const Trial& trial) {
  const Rows positives = positives_of(trial.costs.classes());
  Matrix merits(trial.test->rows(), positives.size());
  for (Index k = 0; k < merits.cols(); ++k) {
    merits.col(k) = own(examples.against_rest(positives[k]), trial.costs.against_rest(positives[k]),
                        *trial.test);
  }
  return assess(merits, trial.test_classes, trial.costs);
}

}  // namespace

std::vector<Figures> simulate(const Trial& trial, const Options& options, const Rows& queries) {
  const auto strategy = StrategySpec::parse(options.strategy).make();
  const DecisionValues& own = strategy->traits().own_classifier;
  Options learning = options;
  if (own) {  // Nothing reads the Gaussian process, so the cheapest will do.
    learning.model = {options.model.standardise, {1}, 1, {}, Kernel::kAuto, options.model.pca};
  }
  std::vector<Label> labels = trial.start;
  Learner learner = learner_for(trial, learning, labels);

  const bool from_values = learns_values(trial, options);
  std::vector<Figures> curve;
  Index made = 0;
  double positives = 0;
  for (const Index count : queries) {
    std::vector<Answer> bought;
    for (const Pick& pick : count > made ? learner.ask(count - made) : std::vector<Pick>()) {
      const Label& truth = labels.emplace_back(trial.truth[pick.query.rows[0]]);
      bought.push_back({pick.query, truth.value, value_for(trial, from_values, truth.row)});
      positives += truth.value == options.positive_class.value_or(1) ? 1 : 0;
    }
    learner.tell(bought);
    made = count;
    curve.push_back(own ? assess_own_classifier(own, Examples::of(*trial.pool, labels), trial)
                        : assess_learner(learner, trial, options.goal));
    if (trial.costs.classes() == 2 || options.goal == GoalKind::kFind)
      curve.back()[kPositives] = positives;
  }
  return curve;
}

Figures top_figures(const Trial& trial, const Options& options) {
  if (trial.bayes.size() > 0) {
    return assess(trial.bayes.array() - options.costs.threshold(), trial.test_classes, trial.costs);
  }
  constexpr Index kMostLabels = 1000;
  const Learner learner = learner_for(
      trial, options,
      {trial.truth.begin(), trial.truth.begin() + std::min(kMostLabels, std::ssize(trial.truth))});
  Figures figures = assess_learner(learner, trial, options.goal);
  figures[kRisk] = std::nan("");
  return figures;
}

}  // namespace prospect
