// A score is a sum over targets, so it can be estimated from a weighted sample of them.
#pragma once

#include "lookahead/lookahead.hpp"

namespace prospect {

/// Draws targets in proportion to how much a label might gain at them.
class TargetSampler {
 public:
  /// Some of the targets, and how many targets each stands for.
  struct Sample {
    Rows positions;
    Vector multiples;
  };

  /// `scales` holds the likely size of each target's term, in any unit.
  explicit TargetSampler(const Vector& scales);
  explicit TargetSampler(const Lookahead& problem);

  /// Returns about `count` targets, or all of them if there are no more than that. A sum that is
  /// weighted by the multiples is unbiased. The draw is systematic, from an `offset` in (0, 1).
  [[nodiscard]] Sample draw(Index count, double offset) const;

  /// Returns the problem with its targets replaced by a weighted sample, drawn in the same way.
  [[nodiscard]] Lookahead draw(Lookahead problem, Index count, double offset) const;

 private:
  std::vector<double> cumulative_;  ///< The running sum of the targets' chances, from 0.
};

}  // namespace prospect
