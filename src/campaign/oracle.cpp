#include "campaign/oracle.hpp"

#include <fmt/core.h>

#include "prospect/error.hpp"

namespace prospect {

Oracle replay_oracle(const Inputs& inputs) {
  if (inputs.observations.empty()) {
    throw InputError(fmt::format(
        "{} has no labels for --replay to reveal; give a labelled table, or use --interactive",
        inputs.table.name));
  }
  Rows known;
  for (const Observation& observation : inputs.observations) known.push_back(observation.row);
  const auto ask = [&inputs](const Question& question) {
    const std::string& own = inputs.table.labels[question.row];
    if (inputs.classes.classify(own).has_value()) return Answer{Answer::Kind::kLabel, own};
    const auto given = std::ranges::find(inputs.observations, question.row, &Observation::row);
    return Answer{Answer::Kind::kLabel, inputs.classes.name(given->positive)};
  };
  return {"replay",
          {},
          united(without(consecutive(inputs.table.rows()), known), inputs.excluded),
          inputs.observations,
          ask};
}

}  // namespace prospect
