#include "study/simulate.hpp"

#include "learner/learner.hpp"
#include "model/predict.hpp"
#include "strategy/registry.hpp"

namespace prospect {
namespace {

Learner learner_for(const Trial& trial, const Options& options) {
  return {trial.pool, options, Dispatcher::in_place(), [](const std::string&) {}, {trial.costs}};
}

/// A decision's merit is the log of how much less it is expected to cost than the best other one,
/// which keeps its order where p rounds to 1.
Figures test(Learner& learner, const Trial& trial) {
  const Classifiers classifiers = learner.predict(trial.test);
  Matrix merits(trial.test->rows(), trial.costs.classes());
  for (Index row = 0; row < merits.rows(); ++row) {
    const Vector costs = trial.costs.expected(class_probabilities(classifiers, row)).array().log();
    for (Index k = 0; k < costs.size(); ++k) {
      Vector others = costs;
      others[k] = HUGE_VAL;
      merits(row, k) = others.minCoeff() - costs[k];
    }
  }
  Figures figures =
      assess(merits.rightCols(std::ssize(classifiers)), trial.test_classes, trial.costs);
  figures[kRisk] = present_cost(learner.step());
  return figures;
}

Figures test_own(const OwnClassifier& own, const Examples& examples, const Trial& trial) {
  const Rows positives = positives_of(trial.costs.classes());
  Matrix merits(trial.test->rows(), positives.size());
  for (Index k = 0; k < merits.cols(); ++k) {
    merits.col(k) = own.decision_values(examples.against_rest(positives[k]),
                                        trial.costs.against_rest(positives[k]), *trial.test);
  }
  return assess(merits, trial.test_classes, trial.costs);
}

}  // namespace

std::vector<Figures> simulate(const Trial& trial, const Options& options, const Rows& queries) {
  const auto strategy = StrategySpec::parse(options.strategy).make();
  const auto* own = dynamic_cast<const OwnClassifier*>(strategy.get());
  Options learning = options;
  if (own != nullptr) learning.model = {false, {1}, 1, {}};  // Nothing reads it: take the cheapest.
  Learner learner = learner_for(trial, learning);
  learner.observe(trial.start);

  std::vector<Figures> curve;
  Index made = 0;
  double positives = 0;
  for (const Index count : queries) {
    std::vector<Label> bought;
    for (const Suggestion& pick :
         choose(*strategy, learner.step(), count - made, Dispatcher::in_place())) {
      bought.push_back(trial.truth[pick.row]);
      positives += static_cast<double>(bought.back().value);
    }
    learner.observe(bought);
    made = count;
    curve.push_back(own == nullptr ? test(learner, trial)
                                   : test_own(*own, learner.examples(), trial));
    if (trial.costs.classes() == 2) curve.back()[kPositives] = positives;
  }
  return curve;
}

Figures top_figures(const Trial& trial, const Options& options) {
  if (trial.bayes.size() > 0) {
    return assess(trial.bayes.array() - options.costs.threshold(), trial.test_classes, trial.costs);
  }
  constexpr Index kMostLabels = 1000;
  Learner learner = learner_for(trial, options);
  learner.observe(
      {trial.truth.begin(), trial.truth.begin() + std::min(kMostLabels, std::ssize(trial.truth))});
  Figures figures = test(learner, trial);
  figures[kRisk] = std::nan("");
  return figures;
}

}  // namespace prospect
