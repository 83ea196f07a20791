#include "study/simulate.hpp"

#include "campaign/learner.hpp"
#include "lookahead/predict.hpp"
#include "strategy/registry.hpp"

namespace prospect {
namespace {

Learner learner_for(const Trial& trial, const Options& options) {
  return {trial.pool, options, Dispatcher::in_place(), [](const std::string&) {}};
}

Figures test(Learner& learner, const Trial& trial, const Costs& costs) {
  const Marginals at = predict(learner.model(), trial.test, Dispatcher::in_place());
  // The log odds over the threshold's, which keep their order where p rounds to 1.
  const Vector values =
      (costs.false_negative * at.p).array().log() - (costs.false_positive * at.not_p).array().log();
  Figures figures = assess(values, trial.test_signs, costs);
  figures[kRisk] = present_cost(learner.step());
  return figures;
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
    std::vector<Observation> bought;
    for (const Suggestion& pick :
         choose(*strategy, learner.step(), count - made, Dispatcher::in_place())) {
      bought.push_back(trial.truth[pick.row]);
      positives += bought.back().positive ? 1 : 0;
    }
    learner.observe(bought);
    made = count;
    curve.push_back(own == nullptr ? test(learner, trial, options.costs)
                                   : assess(own->decision_values(learner.labelled(), options.costs,
                                                                 *trial.test),
                                            trial.test_signs, options.costs));
    curve.back()[kPositives] = positives;
  }
  return curve;
}

Figures top_figures(const Trial& trial, const Options& options) {
  if (trial.bayes.size() > 0) {
    return assess(trial.bayes.array() - options.costs.threshold(), trial.test_signs, options.costs);
  }
  constexpr Index kMostLabels = 1000;
  Learner learner = learner_for(trial, options);
  learner.observe(
      {trial.truth.begin(), trial.truth.begin() + std::min(kMostLabels, std::ssize(trial.truth))});
  Figures figures = test(learner, trial, options.costs);
  figures[kRisk] = std::nan("");
  return figures;
}

}  // namespace prospect
