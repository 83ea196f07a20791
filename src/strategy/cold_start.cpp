#include "strategy/cold_start.hpp"

#include <cmath>

#include "numerics/ranking.hpp"

namespace prospect {

bool seeks_second_class(const Acquisition& strategy, const PoolState& state) {
  // With fewer labels the classes may well be balanced, and then a typical row teaches more than an
  // outlier.
  constexpr Index kFewestLabels = 3;
  if (state.surrogate) return false;
  if (strategy.traits().finds) return !state.has_found();
  const auto agrees = [&](const Label& one) { return one.value == state.labels[0].value; };
  const bool pairs = !state.multiclass &&
                     state.classifiers[0].mixture->front().posterior.prior.covariance.of_pairs;
  return state.learned && strategy.traits().lowers_risk &&
         std::ssize(state.labels) >= kFewestLabels && std::ranges::all_of(state.labels, agrees) &&
         !pairs;
}

bool fills_space(const Acquisition& strategy, const PoolState& state, Index pending) {
  constexpr Index kStartingRows = 8;
  constexpr Index kFewestToFollow = 3;
  if (strategy.traits().finds && std::ssize(state.labels) >= kFewestToFollow && state.has_found())
    return false;
  return state.surrogate && state.learned && strategy.traits().uses_model &&
         std::ssize(state.labels) + pending < kStartingRows;
}

NearestDistances::NearestDistances(const PoolState& state)
    : pool_(state.pool), squared_(Vector::Constant(pool_->rows(), HUGE_VAL)) {
  for (const Label& label : state.labels) take(label.row);
}

void NearestDistances::take(Index row) {
  for (Index x = 0; x < pool_->rows(); ++x)
    squared_[x] = std::min(squared_[x], (pool_->row(x) - pool_->row(row)).squaredNorm());
}

Index NearestDistances::farthest(const Rows& rows) const {
  Vector distances = squared_(rows);
  if (std::isinf(distances[0])) {
    const Eigen::RowVectorXd centre = pool_->colwise().mean();
    for (Index i = 0; i < distances.size(); ++i)
      distances[i] = -(pool_->row(rows[i]) - centre).squaredNorm();
  }
  return rows[rank(span_of(distances), 1)[0]];
}

}  // namespace prospect
