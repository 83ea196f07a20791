// The race scores every candidate on a small sample of the targets, keeps the best quarter, triples
// the sample and goes round again. The rounds shrink geometrically, so the whole costs O(m).
#pragma once

#include "lookahead/target_sampler.hpp"
#include "parallel/dispatcher.hpp"

namespace prospect {

/// Returns the gains of the candidates at some positions, from a new sample of so many targets.
using GainEstimates = std::function<Vector(const Rows& positions, Index sample)>;

/// Returns the ascending positions of the `count` candidates whose gain plus `own` is most likely
/// the highest. A sample of `targets` must be the whole.
Rows race(const Vector& own, Index count, Index targets, const GainEstimates& estimates);

/// Returns the ascending positions of the `count` candidates that most likely have the best mean
/// score over the problems, judged by the joint update. `own` is what each candidate adds to its
/// gain.
Rows race(const std::vector<Lookahead>& problems, const Vector& own, Index count,
          std::uint64_t seed, Dispatcher& dispatcher);

}  // namespace prospect
