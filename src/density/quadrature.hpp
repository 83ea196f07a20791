// Rules for integrating along a line.
#pragma once

#include "base/basics.hpp"
#include "prospect/density.hpp"

namespace prospect::density {

/// Returns the integral of |g|, given its mass at each node. Where g changes sign between two nodes
/// of a quadrature on a line, it is taken to be linear: the plain sum would err by where the kink
/// falls, which is enough to move a flat optimum.
double absolute_mass(const double* masses, const Nodes& nodes);

/// Returns whether `count` midpoints within `half_width` of `centre` are wide and fine enough for a
/// Gaussian of this mean and sd.
bool midpoints_resolve(double centre, double half_width, Index count, double mean, double sd);

/// Returns the midpoint rule of `count` nodes on [least, most].
Nodes midpoints(double least, double most, Index count);

}  // namespace prospect::density
