// What a learned model relies on, in words for its user.
#pragma once

#include <string>
#include <vector>

#include "model/fitted_model.hpp"

namespace prospect {

/// Returns each feature's share of the change in the probabilities, when its values alone are
/// swapped among some labelled rows. It is empty if nothing changes, or if the model is so large
/// that the d predictions would take over a second.
Vector feature_shares(const FittedModel& model, Dispatcher& dispatcher);

/// Returns a few sentences on the views that the model has and on the features that move it most.
/// `names` has one for each of the user's features.
std::vector<std::string> describe_reliance(const FittedModel& model,
                                           const std::vector<std::string>& names);

}  // namespace prospect
