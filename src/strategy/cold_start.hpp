// Finding the second class. With one class seen, the lookahead keeps confirming it in the dense
// parts of the pool, and finds a rare class little sooner than chance would. The row farthest from
// all those taken finds it several times sooner.
#pragma once

#include "strategy/acquisition.hpp"

namespace prospect {

/// Returns whether three or more labels all agree, so that the lookahead confines itself to the
/// farthest row. It is false for a model that the user has fixed, for pairs, and for a strategy
/// that lowers no risk. But a strategy that finds does so for as long as it has no positive.
bool seeks_second_class(const Acquisition& strategy, const PoolState& state);

/// Returns whether a learned surrogate still has too few answers, real and awaited, to be followed.
/// Until then the query is the farthest row too, which spreads the first answers out. A search ends
/// that early once it has a positive.
bool fills_space(const Acquisition& strategy, const PoolState& state, Index pending);

/// Each row's distance to the nearest of those taken so far.
class Distances {
 public:
  explicit Distances(SharedMatrix pool);

  /// Counts `row` as taken. It takes O(m d) for a pool of m rows.
  void take(Index row);

  /// Returns the one of `rows` that is farthest from those taken, or if none is, the most central.
  /// `rows` must not be empty.
  [[nodiscard]] Index farthest(const Rows& rows) const;

  [[nodiscard]] const Vector& squared() const { return squared_; }

 private:
  SharedMatrix pool_;
  Vector squared_;
};

}  // namespace prospect
