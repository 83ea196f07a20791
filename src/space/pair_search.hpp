// The search for the most informative comparisons. It works tile by tile, and never stores all
// pairs.
#pragma once

#include <array>

#include "lookahead/information.hpp"
#include "model/row_set.hpp"
#include "parallel/dispatcher.hpp"

namespace prospect {

/// Two rows, the lower first.
using Pair = std::array<Index, 2>;

/// Finds, for each of the m `items`, its pair with the highest BALD score, and returns the `count`
/// best of those pairs, best first. No pair in `barred` is returned. `items` and `barred` must be
/// sorted, and `model` must be the result of of_items(). With n labels and d features, it takes
/// O(m^2 (n + d)) time and O(m) space.
std::vector<Pair> most_informative_pairs(const Shared<Mixture>& model, const SharedMatrix& table,
                                         const Rows& items, const std::vector<Pair>& barred,
                                         About about, Index count, Dispatcher& dispatcher);

}  // namespace prospect
