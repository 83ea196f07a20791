// Choosing queries under the shared multiclass model. Its covariance does not depend on the
// answers, so one imagined history is enough: each pending row gets its likeliest class.
#pragma once

#include "strategy/acquisition.hpp"

namespace prospect {

/// Returns the request's `wanted` best candidates, best first, from the scores of all of them.
std::vector<ScoredRow> best_under_multiclass(const Acquisition& strategy,
                                             const ScoreRequest& request);

/// Returns from 1 to `wanted` picks, each made with the earlier ones pending. They come from a
/// shortlist of a few hundred candidates, whose covariances are stored and get a rank-one update
/// after each pick. The strategy must be marginal or lower a risk. With `distinct`, a candidate
/// with the same features as an earlier pick is passed over.
std::vector<ScoredRow> batch_under_multiclass(const Acquisition& strategy,
                                              const ScoreRequest& request, bool distinct);

}  // namespace prospect
