#include "lookahead/lookahead.hpp"

namespace prospect {

Lookahead Lookahead::of(const Classifier& classifier, const RowSet& candidates,
                        const RowSet& targets, Criterion criterion) {
  criterion.costs = classifier.costs;
  return {classifier.mixture, candidates.under(classifier.pool), targets.under(classifier.targets),
          criterion};
}

Lookahead Lookahead::only(const Rows& positions) const {
  if (std::ssize(positions) == candidates.size()) return *this;
  return {model, candidates.subset(positions), targets, criterion, weights};
}

double Lookahead::risk() const {
  const Marginals& at = *targets.marginals;
  double sum = 0;
  for (Index x = 0; x < targets.size(); ++x) {
    const Index row = (*targets.rows)[x];
    sum += weight(x) * criterion.risk(at.p[row], at.not_p[row]);
  }
  return sum;
}

}  // namespace prospect
