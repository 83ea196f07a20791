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
  return {table, share(std::move(chosen))};
}

Index RowSet::find(const RowSet& other, Index position) const {
  if (table != other.table) return -1;
  if (rows == other.rows) return position;
  const Index row = (*other.rows)[position];
  const auto found = std::ranges::lower_bound(*rows, row);
  return found != rows->end() && *found == row ? found - rows->begin() : -1;
}

RowSet all_rows(Shared<Matrix> table) {
  Shared<Rows> rows = share(consecutive(table->rows()));
  return {std::move(table), std::move(rows)};
}

Lookahead Lookahead::only(const Rows& positions) const {
  return {model, candidates.subset(positions), targets, weights, criterion};
}

Shared<Vector> equal_weights(Index count) {
  return share(Vector(Vector::Constant(count, 1 / static_cast<double>(count))));
}

}  // namespace prospect
