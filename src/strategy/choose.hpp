// From a strategy's scores to the rows that are asked for.
#pragma once

#include "prospect/learn.hpp"
#include "strategy/internals.hpp"

namespace prospect {

/// The state of learning at one step.
struct Step {
  Shared<Matrix> pool;
  std::vector<Observation> observations;
  Rows waiting;   ///< Asked for, and not yet answered.
  Rows excluded;  ///< Rows that cannot be labelled. They are still targets.
  Belief belief;
  Costs costs;
  std::uint64_t seed = 0;
};

/// The rows with no observation, ascending.
Rows unlabelled_rows(const Step& step);

/// Those of them that are neither waiting nor excluded.
Rows candidate_rows(const Step& step);

/// Every candidate, scored in full, best first.
std::vector<Suggestion> score_all(const Strategy& strategy, const Step& step,
                                  Dispatcher& dispatcher);

/// Up to `count` rows, each chosen with the earlier ones treated as waiting.
std::vector<Suggestion> choose(const Strategy& strategy, Step step, Index count,
                               Dispatcher& dispatcher);

}  // namespace prospect
