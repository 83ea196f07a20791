// The lookahead where answers are numbers. An answer at q explains the share
//
//   r^2 = c_xq^2 / (v_x (v_q + noise))
//
// of a target's variance, and the shares of successive answers add. So a batch is exact, with no
// imagined history. The target's loss is R(a, r^2) of value_kernel.hpp, or for the goal of
// regression v_x (1 - r^2). A mixture has its own margin and variance, and its components' mean
// r^2: where they disagree there is then risk to be removed, as in truth there is.
#pragma once

#include "lookahead/target_sampler.hpp"
#include "model/pool_state.hpp"

namespace prospect {

/// Returns the present loss at some rows. `marginals` must be those of the state's surrogate.
Vector value_losses(const PoolState& state, const ValueMarginals& marginals, const Rows& rows);

/// Returns the weighted mean loss over the state's targets, or 0 if there are none.
double value_risk(const PoolState& state);

class ValueLookahead {
 public:
  /// The state must outlive the lookahead. `pending` holds the rows whose answers are awaited.
  ValueLookahead(const PoolState& state, const Rows& pending);

  [[nodiscard]] Index targets() const { return targets_.size(); }

  /// Returns how much each of these rows of the pool is in doubt, to choose candidates by.
  [[nodiscard]] Vector doubts(const Rows& rows) const;

  struct Scores {
    Vector gains;  ///< The fall in the risk that each candidate is expected to bring.
    double risk;   ///< The risk that is expected once the pending rows are answered.
  };

  /// Scores the candidates on all ranks, in O(n + d) a pair. If there are more than `count`
  /// targets, that many are drawn, from an `offset` in (0, 1).
  [[nodiscard]] Scores scores(const RowSet& candidates, Index count, double offset,
                              Dispatcher& dispatcher) const;

 private:
  struct Job;

  /// Returns the margin that the lookahead uses. A learned model is wrong far more often than its
  /// normal tails allow, so large margins are compressed. That is what sends queries to look for
  /// regions of positives which no answer has shown yet.
  [[nodiscard]] double tempered(double margin) const;
  [[nodiscard]] double loss(const ValueMarginals& marginals, Index row, double explained) const;

  const PoolState& state_;
  Shared<Surrogate> awaiting_;  ///< The surrogate as if the pending rows were answered.
  RowSet targets_;
  Vector weights_;  ///< The targets' weights, which sum to 1.
  double risk_;     ///< The present value_risk(), whose margins are not tempered.
  /// A learned model that is sure of every target may still be wrong, and its scores would all
  /// round to 0. So the margins are shrunk by this factor until some are in doubt, and the gains
  /// are then scaled back to the true risk.
  double shrink_;
  /// Margins beyond about this size are compressed. It falls as the labels grow in number.
  double tail_start_;
  Vector weighted_losses_;  ///< Each target's weight x its loss at its tempered margin.
  TargetSampler sampler_;
};

}  // namespace prospect
