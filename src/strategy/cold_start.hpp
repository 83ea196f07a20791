// The cold start, during which the query is the row farthest from all those taken. With one class
// seen, the lookahead keeps confirming it in the dense parts of the pool, and finds a rare class
// little sooner than chance would. The farthest row finds it several times sooner.
#pragma once

#include "strategy/acquisition.hpp"

namespace prospect {

/// Returns whether the next query should be the farthest row, in search of another class. For a
/// strategy that lowers a risk, that is while there are three or more labels and all agree, unless
/// the model is fixed or is of pairs. For a strategy that `finds`, it is until there is a positive.
/// It is never so under a surrogate.
bool seeks_second_class(const Acquisition& strategy, const PoolState& state);

/// Returns whether a learned surrogate has too few answers to guide the search, counting `pending`
/// awaited ones. The query is then the farthest row, which spreads the first answers out. A
/// strategy that `finds` stops doing so early, once it has three answers and one is positive.
bool fills_space(const Acquisition& strategy, const PoolState& state, Index pending);

/// The distance from each row of a pool to the nearest row that has been taken.
class NearestDistances {
 public:
  /// Starts with the state's labelled rows taken.
  explicit NearestDistances(const PoolState& state);

  /// Counts `row` as taken. It takes O(m d) for a pool of m rows.
  void take(Index row);

  /// Returns the one of `rows` that is farthest from those taken, or the most central one if none
  /// has been taken. `rows` must not be empty.
  [[nodiscard]] Index farthest(const Rows& rows) const;

  [[nodiscard]] const Vector& squared() const { return squared_; }

 private:
  SharedMatrix pool_;
  Vector squared_;
};

}  // namespace prospect
