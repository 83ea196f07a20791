// The distributions of a box's parameters, as functions of a standard normal variable.
#pragma once

#include <array>
#include <string_view>

#include "prospect/problem.hpp"

namespace prospect {

/// The names that files use, in the order of Distribution::Family.
constexpr std::array<std::string_view, 2> kFamilyNames = {"normal", "lognormal"};

constexpr std::string_view name_of(Distribution::Family family) {
  return kFamilyNames.at(static_cast<std::size_t>(family));
}

/// Throws InputError unless the mean and the standard deviation are valid for the family.
void validate(const Distribution& distribution);

/// Returns the distribution's quantile at the probability Phi(z).
double value_at(const Distribution& distribution, double z);

/// Returns the quantile at Phi(z) of the side's distribution, truncated to [lo, hi]. The side must
/// have a distribution.
double value_at(const Interval& side, double z);

}  // namespace prospect
