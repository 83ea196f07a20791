#include "strategy/cold_start.hpp"

#include <cmath>

#include "numerics/ranking.hpp"

namespace prospect {

bool seeks_second_class(const Strategy& strategy, const Step& step) {
  // Until then the classes may well be balanced, and a typical row teaches more than an outlier.
  constexpr Index kFewestLabels = 3;
  const auto agrees = [&](const Label& one) { return one.value == step.labels[0].value; };
  const Prior& prior = step.classifiers[0].belief.model->front().posterior.prior;
  return step.learned && dynamic_cast<const RiskStrategy*>(&strategy) != nullptr &&
         std::ssize(step.labels) >= kFewestLabels && std::ranges::all_of(step.labels, agrees) &&
         !prior.takes_as_pairs(*step.pool);
}

Distances::Distances(SharedMatrix pool)
    : pool_(std::move(pool)), squared_(Vector::Constant(pool_->rows(), HUGE_VAL)) {}

void Distances::take(Index row) {
  for (Index x = 0; x < pool_->rows(); ++x)
    squared_[x] = std::min(squared_[x], (pool_->row(x) - pool_->row(row)).squaredNorm());
}

Index Distances::farthest(const Rows& rows) const {
  const Vector distances = squared_(rows);
  return rows[rank({distances.data(), rows.size()}, 1)[0]];
}

}  // namespace prospect
