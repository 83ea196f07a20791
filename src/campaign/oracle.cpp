#include "campaign/oracle.hpp"

#include <fmt/core.h>

#include "prospect/error.hpp"

namespace prospect {

Oracle replay_oracle(const Inputs& inputs) {
  if (inputs.observations.empty()) {
    throw InputError(fmt::format(
        "{} has no labels for --replay to reveal; give a labelled table, or use `prospect suggest`",
        inputs.table.name));
  }
  std::vector<bool> known(inputs.table.rows());
  for (const Observation& observation : inputs.observations) known[observation.row] = true;
  Rows unanswerable = consecutive(inputs.table.rows());
  std::erase_if(unanswerable, [&](Index row) { return known[row]; });
  return {"replay", {}, unanswerable, inputs.observations, [&inputs](Index row) {
            return inputs.table.labels[row];
          }};
}

}  // namespace prospect
