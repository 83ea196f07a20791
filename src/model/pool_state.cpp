#include "model/pool_state.hpp"

namespace prospect {

Rows PoolState::append(const MatrixView& rows) {
  const Index first = pool->rows();
  if (rows.rows() == 0) return {};
  Matrix all(first + rows.rows(), rows.cols());
  all.topRows(first) = *pool;
  all.bottomRows(rows.rows()) = rows;
  pool = freeze(std::move(all));
  for (Classifier& one : classifiers) one.pool = {};
  return consecutive(rows.rows(), first);
}

void PoolState::set_targets(SharedMatrix rows) {
  targets = std::move(rows);
  for (Classifier& one : classifiers) one.targets = {};
}

void PoolState::predict(Dispatcher& dispatcher) {
  for (Classifier& one : classifiers) {
    if (!one.pool) one.pool = share(prospect::predict(one.mixture, pool, dispatcher));
    if (!targets) one.targets = one.pool;
    if (!one.targets) one.targets = share(prospect::predict(one.mixture, targets, dispatcher));
  }
}

Mixtures PoolState::mixtures() const {
  Mixtures all;
  for (const Classifier& one : classifiers) all.push_back(one.mixture);
  return all;
}

Rows PoolState::unlabelled_rows() const {
  return without(consecutive(pool->rows()), rows_of(labels));
}

Rows PoolState::candidate_rows() const {
  return without(without(unlabelled_rows(), pending), excluded);
}

RowSet PoolState::target_rows() const {
  return targets ? RowSet::all_of(targets) : RowSet{pool, share(unlabelled_rows())};
}

}  // namespace prospect
