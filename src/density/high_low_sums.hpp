// The Shortcut of the high-low model, and the quadrature that it works on.
#pragma once

#include "density/setup.hpp"

namespace prospect::density {

/// Returns the edges of n cells on [0, 1], each weighted by how much of [lo, hi) is nearest to it.
/// With alpha and beta at the cells' centres every density is constant there, so the rule is exact.
Nodes edge_nodes(double lo, double hi, Index n);

/// Returns the high-low lookahead by prefix sums, for a posterior on the cells of an n x n grid. It
/// takes O(n^2) for one interval, or for all points together. Its plain twin is the matrix product
/// of lookahead.hpp.
std::unique_ptr<Shortcut> corner_sums(double positive_share, const Particles& cells, Values weights,
                                      Index n, const Costs& costs, Risk risk);

}  // namespace prospect::density
