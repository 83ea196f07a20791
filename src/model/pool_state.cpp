#include "model/pool_state.hpp"

#include <utility>

namespace prospect {

Rows PoolState::append(const MatrixView& rows) {
  const Index first = pool->rows();
  if (rows.rows() == 0) return {};
  Matrix all(first + rows.rows(), rows.cols());
  all.topRows(first) = *pool;
  all.bottomRows(rows.rows()) = rows;
  pool = freeze(std::move(all));
  for (Classifier& one : classifiers) one = {one.positive, one.costs, one.mixture, {}, one.targets};
  if (multiclass) multiclass->pool = {};
  if (surrogate) surrogate->pool = {};
  return consecutive(rows.rows(), first);
}

void PoolState::set_targets(SharedMatrix rows) {
  targets = std::move(rows);
  for (Classifier& one : classifiers) one.targets = {};
  if (multiclass) multiclass->targets = {};
  if (surrogate) surrogate->targets = {};
}

void PoolState::predict(Dispatcher& dispatcher) {
  const auto complete = [&](auto& all) {
    if (!all.pool) all.pool = share(prospect::predict(all.model, pool, dispatcher));
    if (!targets) all.targets = all.pool;
    if (!all.targets) all.targets = share(prospect::predict(all.model, targets, dispatcher));
  };
  if (multiclass) complete(*multiclass);
  if (surrogate) complete(*surrogate);
  for (Classifier& one : classifiers) {
    if (!one.pool)
      one.pool =
          share(prospect::predict(one.mixture, pool, dispatcher, std::exchange(one.earlier, {})));
    if (!targets) one.targets = one.pool;
    if (!one.targets) one.targets = share(prospect::predict(one.mixture, targets, dispatcher));
  }
}

void PoolState::set_mixtures(const Mixtures& fitted) {
  multiclass.reset();
  const Classifiers before = std::exchange(classifiers, classifiers_of(fitted, costs));
  for (std::size_t k = 0; k < before.size(); ++k) {
    const Posterior& old = before[k].mixture->front().posterior;
    if (fitted[k]->front().posterior.swept != old.swept) continue;
    classifiers[k].earlier = before[k].pool
                                 ? EarlierMoments{std::ssize(old.basis), before[k].pool->moments}
                                 : before[k].earlier;
  }
}

Mixtures PoolState::mixtures() const {
  Mixtures all;
  for (const Classifier& one : classifiers) all.push_back(one.mixture);
  return all;
}

void PoolState::set_multiclass(MulticlassModel fitted) {
  classifiers.clear();
  multiclass = {share(std::move(fitted))};
}

void PoolState::forget_fit() {
  classifiers.clear();
  multiclass.reset();
  surrogate.reset();
}

Examples PoolState::examples() const {
  Examples all = Examples::of(*pool, labels);
  all.values = Eigen::Map<const Vector>(values.data(), std::ssize(values));
  return all;
}

Vector PoolState::weights_of(const Rows& rows) const {
  return weights ? Vector((*weights)(rows)) : Vector::Ones(std::ssize(rows));
}

Vector PoolState::probabilities(Index row) const {
  if (surrogate) return surrogate->pool->probabilities(row);
  return multiclass ? Vector(multiclass->pool->p.row(row)) : class_probabilities(classifiers, row);
}

Vector PoolState::sought_probabilities(const Rows& rows, Among table) const {
  const bool own = table == Among::kPool;
  return Vector::NullaryExpr(std::ssize(rows), [&](Index i) {
    if (surrogate)
      return (own ? surrogate->pool : surrogate->targets)->probabilities(rows[i])[sought];
    if (multiclass) return (own ? multiclass->pool : multiclass->targets)->p(rows[i], sought);
    return class_probabilities(classifiers, rows[i],
                               own ? &Classifier::pool : &Classifier::targets)[sought];
  });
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
