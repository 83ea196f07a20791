// Margin sampling: the score is -|p - T|. At equal costs that is the row of greatest entropy. With
// many classes it is minus the gap between the expected costs of the two best decisions, which at
// equal costs is that between the two greatest probabilities.
//
// With numeric answers it is -|a - Phi^-1(T)| for the margin a, the rule of AK-MCS (Echard, Gayton
// and Lemaire 2011), and for the goal of regression it is the variance.
#include <cmath>

#include "lookahead/value_kernel.hpp"
#include "strategy/registry.hpp"

namespace prospect {
namespace {

class Uncertainty : public PerClassifier {
 public:
  Uncertainty() : PerClassifier({.marginal = true, .reads_values = true}) {}

  [[nodiscard]] std::vector<double> score_under(const ScoreRequest& request,
                                                const Classifier& classifier) const override {
    const Marginals& pool = *classifier.pool;
    return score_each(request, [&](Index row) {
      return 0 - std::abs(margin(classifier.costs, pool.p[row], pool.not_p[row]));  // Never -0.
    });
  }

  [[nodiscard]] CandidateScores score_classes(
      const ScoreRequest& request, const MulticlassClassifier& classifier) const override {
    return {score_each(request, [&](Index row) {
      Vector costs = request.state.costs.expected(classifier.pool->p.row(row));
      std::partial_sort(costs.begin(), costs.begin() + 2, costs.end());
      return costs[0] - costs[1];
    })};
  }

  [[nodiscard]] CandidateScores score_values(const ScoreRequest& request) const override {
    const PoolState& state = request.state;
    const Shared<ValueMarginals> pool = awaiting_marginals(request);
    const double cut = decision_margin(state.costs.against_rest(1));
    return {score_each(request, [&](Index row) {
      return state.goal == GoalKind::kRegress ? pool->variance[row]
                                              : 0 - std::abs(pool->margin[row] - cut);
    })};
  }
};

}  // namespace

StrategyEntry uncertainty_strategy() {
  return {"uncertainty", "the probability nearest the decision threshold", make_plain<Uncertainty>};
}

StrategyEntry entropy_strategy() {
  return {"entropy", "another name for uncertainty", make_plain<Uncertainty>};
}

}  // namespace prospect
