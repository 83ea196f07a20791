#include "strategy/step.hpp"

#include "lookahead/predict.hpp"
#include "lookahead/search.hpp"

namespace prospect {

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
  return Outlook(step.belief, {}, target_rows(step), {step.costs}).risk();
}

double expected_saving(const Step& step, Index row, Dispatcher& dispatcher) {
  const Outlook outlook(step.belief, {step.pool, share(Rows{row})}, target_rows(step),
                        {step.costs});
  return lookahead_scores({outlook}, 1, Search::kExhaustive, dispatcher)[0];
}

}  // namespace prospect
