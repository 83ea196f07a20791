// Stopping rules say when further labels are not worth buying. They read only the history, so they
// may differ from one start of a run to the next.
#pragma once

#include <optional>

#include "run/history.hpp"

namespace prospect {

struct StoppingRules {
  std::optional<double> label_cost;  ///< A label costs this, in the units of the costs.
  /// The classifier will decide this many rows. The default is the number of targets.
  std::optional<double> population;
  std::optional<double> target_risk;
  std::optional<double> target_share_error{};
  std::optional<double> target_recall{};
  std::optional<double> target_cost{};
  Index patience = 5;  ///< One figure is noisy: a rule must hold this many times running.

  /// Returns whether the next label, and the `patience` - 1 before it, were each expected to save
  /// less than `label_cost` over the population.
  [[nodiscard]] bool not_worth(const History& history, double next_saving, Index targets) const;

  /// Returns whether the last `patience` labels all left the risk at or under the target.
  [[nodiscard]] bool risk_reached(const History& history) const;

  /// Returns whether the last `patience` labels all left a share over 0, and both ends of its
  /// interval within the target's relative error of it.
  [[nodiscard]] bool share_known(const History& history) const;

  /// These return whether the latest test has established the target. They need no patience.
  [[nodiscard]] bool recall_reached(const History& history) const;
  [[nodiscard]] bool cost_established(const History& history) const;
};

}  // namespace prospect
