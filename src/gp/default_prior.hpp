#pragma once

#include "gp/prior.hpp"
#include "prospect/options.hpp"

namespace prospect {

/// The median distance between two different points of the pool, from a fixed sample of pairs. 1 if
/// all rows are equal.
double median_distance(const Matrix& pool);

/// The prior that the options give, with what they leave out taken from the pool's features.
Prior default_prior(const ModelOptions& options, const Matrix& pool);

}  // namespace prospect
