#include "model/row_set.hpp"

#include <algorithm>

namespace prospect {

std::span<const Index> RowSet::block(Index i, Index length) const {
  return std::span(*rows).subspan(i * length, std::min(length, size() - i * length));
}

RowSet RowSet::subset(const Rows& positions) const {
  Rows chosen;
  chosen.reserve(positions.size());
  for (const Index position : positions) chosen.push_back((*rows)[position]);
  return {table, share(std::move(chosen)), moments, marginals};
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

RowSet RowSet::all_of(SharedMatrix table) {
  Shared<Rows> rows = share(consecutive(table->rows()));
  return {std::move(table), std::move(rows)};
}

RowSet RowSet::under(Shared<Marginals> of_table) const {
  return {table, rows, of_table->moments, std::move(of_table)};
}

}  // namespace prospect
