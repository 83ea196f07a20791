// When further labels are not worth buying. The rules read only the history, so they may differ
// from one start of a run to the next.
#pragma once

#include <optional>

#include "run/history.hpp"

namespace prospect {

struct StoppingRules {
  std::optional<double> label_cost;  ///< The price of a label, in the units of the costs.
  /// How many rows the classifier will decide. By default, the targets.
  std::optional<double> population;
  std::optional<double> target_risk;
  Index patience = 5;  ///< One figure is noisy: a rule must hold this many times running.

  /// Whether the next label, and those before it, were expected to save less than their price.
  [[nodiscard]] bool not_worth(const History& history, double next_saving, Index targets) const;

  /// Whether the last labels all left the risk at or under the target.
  [[nodiscard]] bool risk_reached(const History& history) const;
};

}  // namespace prospect
