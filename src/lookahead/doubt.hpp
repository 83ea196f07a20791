// A label of a row that the model is sure of is nearly always the expected one, and teaches little.
// So a search can pass over such rows, and a learned model even picks better for it.
#pragma once

#include "lookahead/criterion.hpp"
#include "model/classifier.hpp"

namespace prospect {

/// Returns, in ascending order, the `count` of these ascending rows of the pool that have most risk
/// under the classifiers, and any tied with them. If those are over `most`, that many are drawn,
/// with chances in proportion to the square of their risks: the very riskiest lie close together.
Rows doubtful_rows(const Classifiers& classifiers, const Rows& rows, Index count, Index most,
                   std::uint64_t seed);

}  // namespace prospect
