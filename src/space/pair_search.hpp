// The pairs of items whose comparison tells most, found tile by tile. No table of all pairs exists.
#pragma once

#include <array>

#include "lookahead/information.hpp"
#include "model/row_set.hpp"
#include "parallel/dispatcher.hpp"

namespace prospect {

/// Two rows, the lower first.
using Pair = std::array<Index, 2>;

/// For each of the `items`, the pair that it is in of the highest BALD score; then the `count` best
/// of those, best first. `barred` is sorted. `model` is of_items() of a model of pairs. O(m^2 (n +
/// d)) time, O(m) space.
std::vector<Pair> most_informative_pairs(const Shared<Mixture>& model, const SharedMatrix& table,
                                         const Rows& items, const std::vector<Pair>& barred,
                                         About about, Index count, Dispatcher& dispatcher);

}  // namespace prospect
