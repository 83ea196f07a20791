// The order of the items under a model of pairs.
#pragma once

#include "gp/mixture.hpp"
#include "parallel/dispatcher.hpp"
#include "prospect/learner.hpp"

namespace prospect {

/// Returns every item, the most preferred first. The standard deviations and the intervals of rank
/// come from 400 joint draws of the utilities.
std::vector<Standing> standings(const Mixture& of_pairs, const SharedMatrix& items,
                                std::uint64_t seed, Dispatcher& dispatcher);

/// Returns Spearman's correlation. Equal values share their mean rank.
double rank_correlation(const Vector& a, const Vector& b);

}  // namespace prospect
