// Picks under the shared model of many classes. Its covariance does not depend on the answers, so
// one imagined history is enough: each pending row gets its likeliest class.
#pragma once

#include "strategy/acquisition.hpp"

namespace prospect {

/// Returns the request's `wanted` best candidates, best first, by a whole query.
std::vector<ScoredRow> best_under_multiclass(const Acquisition& strategy,
                                             const ScoreRequest& request);

/// Returns from 1 to `wanted` picks, each made with the earlier ones pending. They are among a few
/// hundred of the candidates, whose covariances are held and change by rank one with each pick. The
/// strategy must be marginal or lower a risk. With `distinct`, a candidate that equals an earlier
/// pick does not count.
std::vector<ScoredRow> batch_under_multiclass(const Acquisition& strategy,
                                              const ScoreRequest& request, bool distinct);

}  // namespace prospect
