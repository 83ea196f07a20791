#include "strategy/step.hpp"

#include "lookahead/predict.hpp"
#include "lookahead/search.hpp"

namespace prospect {

Belief believe(Shared<Mixture> model, const Shared<Matrix>& pool, const Shared<Matrix>& targets,
               Dispatcher& dispatcher) {
  const Shared<Marginals> of_pool = share(predict(model, pool, dispatcher));
  const Shared<Marginals> of_targets =
      targets ? share(predict(model, targets, dispatcher)) : of_pool;
  return {std::move(model), of_pool, of_targets};
}

Rows unlabelled_rows(const Step& step) {
  Rows labelled;
  for (const Observation& observation : step.observations) labelled.push_back(observation.row);
  return without(consecutive(step.pool->rows()), std::move(labelled));
}

Rows candidate_rows(const Step& step) {
  return without(without(unlabelled_rows(step), step.waiting), step.excluded);
}

RowSet target_rows(const Step& step) {
  return step.targets ? all_rows(step.targets) : RowSet{step.pool, share(unlabelled_rows(step))};
}

double present_cost(const Step& step) {
  const RowSet targets = target_rows(step);
  return weighted_risk({step.costs}, targets, *equal_weights(targets.size()), *step.belief.targets);
}

double expected_saving(const Step& step, Index row, Dispatcher& dispatcher) {
  const RowSet targets = target_rows(step);
  const Lookahead problem{step.belief.model,
                          {step.pool, share(Rows{row})},
                          targets,
                          equal_weights(targets.size()),
                          {step.costs}};
  return lookahead_scores({{problem, step.belief.pool}}, 1, Search::kExhaustive, dispatcher)[0];
}

}  // namespace prospect
