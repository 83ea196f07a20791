// Finding the second class. With one class seen, the lookahead keeps confirming it in the dense
// parts of the pool, and finds a rare class little sooner than chance would. The row farthest from
// all those taken finds it several times sooner.
#pragma once

#include "strategy/acquisition.hpp"

namespace prospect {

/// Whether three or more labels all agree, so that the lookahead confines itself to the farthest
/// row. Never for a model that the user has fixed, for pairs, or for another strategy.
bool seeks_second_class(const Acquisition& strategy, const PoolState& state);

/// Each row's distance to the nearest of those taken so far.
class Distances {
 public:
  explicit Distances(SharedMatrix pool);

  /// O(m d).
  void take(Index row);

  [[nodiscard]] Index farthest(const Rows& rows) const;

 private:
  SharedMatrix pool_;
  Vector squared_;
};

}  // namespace prospect
