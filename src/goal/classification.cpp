#include "goal/goal.hpp"
#include "lookahead/doubt.hpp"
#include "lookahead/search.hpp"
#include "lookahead/variance_reduction.hpp"
#include "numerics/normal.hpp"

namespace prospect {
namespace {

class Classification : public Goal {
 public:
  [[nodiscard]] double risk(const PoolState& state) const override {
    const RowSet targets = state.target_rows();
    if (state.multiclass) return mean_risk(*state.multiclass->targets, *targets.rows, state.costs);
    if (state.classifiers.size() == 1)
      return Lookahead::of(state.classifiers[0], {}, targets).risk();
    double sum = 0;
    for (const Index row : *targets.rows) {
      sum += state.costs.expected(class_probabilities(state.classifiers, row, &Classifier::targets))
                 .minCoeff();
    }
    return sum / static_cast<double>(std::max<Index>(targets.size(), 1));
  }

  [[nodiscard]] double saving(const PoolState& state, Index row,
                              Dispatcher& dispatcher) const override {
    const RowSet asked{state.pool, share(Rows{row})};
    const RowSet targets = state.target_rows();
    if (state.multiclass) {
      return VarianceReduction(*state.multiclass, targets, state.costs, state.seed)
          .scores(asked, dispatcher)[0];
    }
    double sum = 0;
    for (const Classifier& one : state.classifiers) {
      sum += lookahead_scores({Lookahead::of(one, asked, targets)}, 1, Search::kExhaustive,
                              dispatcher)[0];
    }
    // With a classifier for each class, a wrong decision makes two of them wrong.
    return state.classifiers.size() == 1 ? sum : sum / 2;
  }

  /// Until two classes are seen, the model's confidence means nothing.
  [[nodiscard]] bool is_informed(const PoolState& state) const override {
    return distinct_classes(state.labels) > 1 &&
           (state.costs.classes() > 2 || calls_some_positive(state));
  }
};

}  // namespace

bool calls_some_positive(const PoolState& state) {
  const double p = state.surrogate ? normal_cdf(state.surrogate->targets->margin.maxCoeff())
                                   : state.classifiers[0].targets->p.maxCoeff();
  return p >= state.costs.against_rest(1).threshold();
}

Shared<Goal> classification_goal() { return std::make_shared<Classification>(); }

}  // namespace prospect
