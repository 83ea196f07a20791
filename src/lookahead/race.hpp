// A gain is a sum over targets, so it can be estimated from a sample of them. The race scores every
// candidate on a small sample, keeps the best quarter, triples the sample and goes round again. The
// rounds shrink geometrically, so the whole costs O(m).
#pragma once

#include "lookahead/lookahead.hpp"
#include "parallel/dispatcher.hpp"

namespace prospect {

/// Draws targets in proportion to how much a label might gain at them.
class TargetSampler {
 public:
  explicit TargetSampler(const Lookahead& problem);

  /// Returns the problem on about `count` targets, weighted so that every gain is unbiased. The
  /// draw is systematic, from an `offset` in (0, 1).
  [[nodiscard]] Lookahead draw(Lookahead problem, Index count, double offset) const;

 private:
  std::vector<double> cumulative_;  ///< The running sum of the targets' chances, from 0.
};

/// Returns the ascending positions of the `count` candidates that most likely have the best mean
/// score over the problems, judged by the joint update. `own` is what each candidate adds to its
/// gain.
Rows race(const std::vector<Lookahead>& problems, const Vector& own, Index count,
          std::uint64_t seed, Dispatcher& dispatcher);

}  // namespace prospect
