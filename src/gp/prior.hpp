#pragma once

#include "gp/covariance.hpp"
#include "gp/likelihood.hpp"

namespace prospect {

/// What a row is to a lookahead: one that may be asked about, or one that must be decided.
enum class Role { kCandidate, kTarget };

/// The whole model before any label: f ~ GP(mean, covariance), how an observation arises from f,
/// and the event that makes a target positive. The parts vary independently.
struct Prior {
  Covariance covariance;
  double mean = 0;  ///< It must be 0 for a covariance of pairs.
  Likelihood likelihood{};
  Event event{};

  /// Returns the event that a row is positive: for a candidate, that its answer is.
  [[nodiscard]] const Event& event_at(Role role) const {
    return role == Role::kTarget ? event : likelihood.positive;
  }

  void fields(auto& archive) { archive(covariance, mean, likelihood, event); }
};

}  // namespace prospect
