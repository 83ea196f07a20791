// The checks that a Problem, its Options and its strategy agree, and the values that follow from
// them. The space checks its own tables: see set_up() in space/space.hpp.
#pragma once

#include "base/labels.hpp"
#include "strategy/acquisition.hpp"

namespace prospect {

/// Returns the problem's cost matrix, or else the one that `of_two` or 0-1 costs give. Throws
/// InputError if the classes or the costs are not valid, or if the two sources of costs conflict.
CostMatrix costs_of(const Problem& problem, const Costs& of_two);

/// Returns whether a problem with this many classes uses the shared multiclass model. Throws
/// InputError if the options demand that model together with a setting that it does not support.
bool uses_shared_model(const ModelOptions& model, Index classes, const StrategyTraits& strategy);

/// Throws InputError unless the problem, the options and the strategy agree on whether answers are
/// numbers.
void check_numbers(const Problem& problem, const Options& options, const StrategyTraits& strategy);

/// Returns the class that counts as positive in a search. Throws InputError if there is no such
/// class, or if the goal is to find and the problem does not suit a search.
Index sought_class(const Problem& problem, const Options& options);

}  // namespace prospect
