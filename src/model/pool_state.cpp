#include "model/pool_state.hpp"

#include "lookahead/search.hpp"
#include "model/predict.hpp"

namespace prospect {

Vector class_probabilities(const Vector& p) {
  if (p.size() == 1) return Vector{{1 - p[0], p[0]}};
  const Vector floored = p.cwiseMax(1e-300);
  return floored / floored.sum();
}

Vector class_probabilities(const Classifiers& classifiers, Index row,
                           Shared<Marginals> Belief::*table) {
  const auto at = [&](Index k) -> const Marginals& { return *(classifiers[k].belief.*table); };
  if (classifiers.size() == 1) return Vector{{at(0).not_p[row], at(0).p[row]}};
  return class_probabilities(
      Vector::NullaryExpr(std::ssize(classifiers), [&](Index k) { return at(k).p[row]; }));
}

double shown_probability(const Step& step, Index row) {
  const Vector p = class_probabilities(step.classifiers, row);
  return p[p.size() == 2 ? 1 : step.costs.decide(p)];
}

Rows unlabelled_rows(const Step& step) {
  return without(consecutive(step.pool->rows()), rows_of(step.labels));
}

Rows candidate_rows(const Step& step) {
  return without(without(unlabelled_rows(step), step.waiting), step.excluded);
}

RowSet target_rows(const Step& step) {
  return step.targets ? all_rows(step.targets) : RowSet{step.pool, share(unlabelled_rows(step))};
}

double present_cost(const Step& step) {
  const RowSet targets = target_rows(step);
  if (const Classifier& first = step.classifiers[0]; step.classifiers.size() == 1)
    return Outlook(first.belief, {}, targets, {first.costs}).risk();
  double sum = 0;
  for (const Index row : *targets.rows) {
    sum += step.costs.expected(class_probabilities(step.classifiers, row, &Belief::targets))
               .minCoeff();
  }
  return sum / static_cast<double>(std::max<Index>(targets.size(), 1));
}

double expected_saving(const Step& step, Index row, Dispatcher& dispatcher) {
  const RowSet targets = target_rows(step);
  double sum = 0;
  for (const auto& [positive, costs, belief] : step.classifiers) {
    const Outlook outlook(belief, {step.pool, share(Rows{row})}, targets, {costs});
    sum += lookahead_scores({outlook}, 1, Search::kExhaustive, dispatcher)[0];
  }
  // Of many classifiers, two are wrong for each wrong decision.
  return step.classifiers.size() == 1 ? sum : sum / 2;
}

}  // namespace prospect
