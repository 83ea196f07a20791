// Learning from comparisons. "a beats b" is the positive label of the pair (a, b), which to the
// model is a row like any other: see Covariance::of_pairs. f is then the items' utility.
#pragma once

#include "space/pair_search.hpp"
#include "space/space.hpp"

namespace prospect {

/// Returns a row for each pair: the features of its first item, and then those of its second.
Matrix pair_rows(const MatrixView& items, const std::vector<Pair>& pairs);

}  // namespace prospect
