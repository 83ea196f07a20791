#include "strategy/cold_start.hpp"

#include <cmath>

#include "core/ranking.hpp"

namespace prospect {

bool seeks_second_class(const Strategy& strategy, const Step& step) {
  // Until then the classes may well be balanced, and a typical row teaches more than an outlier.
  constexpr Index kFewestLabels = 3;
  const Index labels = std::ssize(step.observations);
  const Index positives = std::ranges::count(step.observations, true, &Observation::positive);
  return step.learned && dynamic_cast<const RiskStrategy*>(&strategy) != nullptr &&
         labels >= kFewestLabels && (positives == 0 || positives == labels);
}

Distances::Distances(Shared<Slab> pool)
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
