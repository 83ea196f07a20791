// What the labels are bought for. The goal owns the figures by which a run is judged, whichever
// strategy chooses its queries. To add one, derive from Goal in a file of this folder, and let the
// Learner's constructor choose it.
#pragma once

#include "model/pool_state.hpp"

namespace prospect {

/// The measure of a run's progress. The states that a goal is given have their marginals.
class Goal {
 public:
  virtual ~Goal() = default;

  /// Returns the mean loss that the model expects at a target, or 0 if there are no targets. It is
  /// the `risk` of a run's history.
  [[nodiscard]] virtual double risk(const PoolState& state) const = 0;

  /// Returns how far the label of `row` is expected to lower the risk. It is the history's
  /// `saving`.
  [[nodiscard]] virtual double saving(const PoolState& state, Index row,
                                      Dispatcher& dispatcher) const = 0;

  /// Returns whether the labels say enough for the risk and the saving to be a reason to stop.
  [[nodiscard]] virtual bool is_informed(const PoolState& state) const = 0;
};

/// Returns the goal of deciding each target's class at the least expected cost.
Shared<Goal> classification_goal();

/// Returns the goal where answers are numbers: the state says whether it is to classify or to
/// regress.
Shared<Goal> measurement_goal();

/// Returns the goal of labelling as many rows of the sought class as possible. Each one that is
/// still unlabelled is a loss of 1.
Shared<Goal> finding_goal();

/// Returns whether the state, which has two classes, calls any row of its targets' table positive.
/// After a positive answer, a model that does not has yet to understand it, however low its risk.
bool calls_some_positive(const PoolState& state);

}  // namespace prospect
