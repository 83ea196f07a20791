// What a learned model relies on, in words for its user.
#pragma once

#include <string>
#include <vector>

#include "model/fitted_model.hpp"

namespace prospect {

/// Returns a few sentences on the views that the model has and on the features that move it most.
/// `names` has one for each of the user's features.
std::vector<std::string> describe_reliance(const FittedModel& model,
                                           const std::vector<std::string>& names);

}  // namespace prospect
