// A simulated run is a task of the study's job, so its own dispatches run in place.
#pragma once

#include "study/metrics.hpp"
#include "study/trial.hpp"

namespace prospect {

/// Returns the figures on the test set after each count of `queries`, which starts at 0.
std::vector<Figures> simulate(const Trial& trial, const Options& options, const Rows& queries);

/// Returns the figures of the Bayes rule if it is known. Otherwise they are those of the model
/// given the labels of the whole pool, or of 1,000 of its rows.
Figures top_figures(const Trial& trial, const Options& options);

}  // namespace prospect
