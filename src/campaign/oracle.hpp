// Where a run's labels come from.
#pragma once

#include "campaign/inputs.hpp"

namespace prospect {

struct Oracle {
  std::string kind;                ///< Recorded in the checkpoint.
  std::vector<Observation> start;  ///< Labels known beforehand: in neither history nor budget.
  Rows unanswerable;               ///< Rows that must not be asked for.
  /// Hidden labels to measure accuracy against. No strategy or model sees them.
  std::vector<Observation> truth;
  /// The text of a row's label.
  std::function<std::string(Index row)> ask;
};

/// Answers from the table's own labels. `inputs` must outlive it.
Oracle replay_oracle(const Inputs& inputs);

}  // namespace prospect
