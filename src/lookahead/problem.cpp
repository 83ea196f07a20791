#include "lookahead/problem.hpp"

#include <algorithm>

namespace prospect {

std::span<const Index> RowSet::panel(Index i) const {
  return std::span(*rows).subspan(i * kPanel, std::min(kPanel, size() - i * kPanel));
}

RowSet RowSet::subset(const Rows& positions) const {
  Rows chosen;
  chosen.reserve(positions.size());
  for (const Index position : positions) chosen.push_back((*rows)[position]);
  return {table, share(std::move(chosen)), moments};
}

Rows RowSet::find(const RowSet& other, std::span<const Index> sought) const {
  if (table == other.table && sought.data() == rows->data()) return consecutive(std::ssize(sought));
  Rows positions(sought.size(), -1);
  auto at = rows->begin();
  for (std::size_t i = 0; table == other.table && i < sought.size() && at != rows->end(); ++i) {
    if (*at < sought[i]) at = std::lower_bound(at, rows->end(), sought[i]);
    if (at != rows->end() && *at == sought[i]) positions[i] = at++ - rows->begin();
  }
  return positions;
}

RowSet all_rows(SharedMatrix table) {
  Shared<Rows> rows = share(consecutive(table->rows()));
  return {std::move(table), std::move(rows)};
}

Lookahead Lookahead::only(const Rows& positions) const {
  if (std::ssize(positions) == candidates.size()) return *this;
  return {model, candidates.subset(positions), targets, criterion, weights};
}

Outlook::Outlook(Belief now, RowSet candidates, RowSet targets, const Criterion& criterion)
    : belief(std::move(now)),
      problem{belief.model, std::move(candidates), std::move(targets), criterion} {
  problem.candidates.moments = belief.pool->moments;
  problem.targets.moments = belief.targets->moments;
}

double Outlook::risk() const {
  double sum = 0;
  for (Index x = 0; x < problem.targets.size(); ++x) {
    const Index row = (*problem.targets.rows)[x];
    sum += problem.weight(x) *
           problem.criterion.risk(belief.targets->p[row], belief.targets->not_p[row]);
  }
  return sum;
}

}  // namespace prospect
