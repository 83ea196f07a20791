// The state of learning at one step, and the sets of rows that follow from it.
#pragma once

#include "prospect/learn.hpp"
#include "strategy/internals.hpp"

namespace prospect {

struct Step {
  Shared<Slab> pool;
  std::vector<Observation> observations;
  Rows waiting;   ///< Asked for, and not yet answered.
  Rows excluded;  ///< Rows that cannot be labelled. They are still targets.
  Belief belief;
  Costs costs;
  std::uint64_t seed = 0;
  Shared<Slab> targets{};  ///< Null if they are the pool's unlabelled rows.
  bool learned = false;    ///< Whether the hyperparameters come from the labels.
  Notes notes = [](const std::string&) {};
};

/// The rows with no observation, ascending.
Rows unlabelled_rows(const Step& step);

/// Those of them that are neither waiting nor excluded.
Rows candidate_rows(const Step& step);

/// The rows whose risk counts now.
RowSet target_rows(const Step& step);

/// Their mean expected cost; 0 if there are none.
double present_cost(const Step& step);

/// How far the label of `row` is expected to lower that, whichever strategy chose it.
double expected_saving(const Step& step, Index row, Dispatcher& dispatcher);

}  // namespace prospect
