// A label of a row that the model is sure of is nearly always the expected one, and teaches little.
// So a search can pass over such rows, and a learned model even picks better for it.
#pragma once

#include "lookahead/criterion.hpp"
#include "model/classifier.hpp"
#include "model/multiclass.hpp"

namespace prospect {

/// Returns, in ascending order, the `count` of these ascending rows of the pool that have most risk
/// under the classifiers, and any tied with them. If those are over `most`, that many are drawn,
/// with chances in proportion to the square of their risks: the very riskiest lie close together.
Rows doubtful_rows(const Classifiers& classifiers, const Rows& rows, Index count, Index most,
                   std::uint64_t seed);

/// Returns the doubtful rows by the same rule, given the risk of each of the rows.
Rows doubtful_rows(std::span<const double> risks, const Rows& rows, Index count, Index most,
                   std::uint64_t seed);

/// Returns the doubt u at some rows under the shared model of many classes. At equal costs it is in
/// proportion to 1 - (best p - second p). In general, let D be what the second best decision costs
/// more than the best, under each class. Then
///
///   u = (1 - E[D] / max D) sqrt(stake),    1 / stake = 1 / max D + 1 / max -D,
///
/// where the stake is the risk of a row that lies between those two decisions.
Vector doubts(const ClassMarginals& marginals, const Rows& rows, const CostMatrix& costs);

/// Returns the mean cost that is expected of the best decision at some rows, or 0 if there are
/// none.
double mean_risk(const ClassMarginals& marginals, const Rows& rows, const CostMatrix& costs);

}  // namespace prospect
