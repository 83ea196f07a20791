// Seeded random problems, and the reference cases.
#pragma once

#include <functional>

#include "lookahead/lookahead.hpp"
#include "strategy/choose.hpp"

namespace prospect::test {

struct Recipe {
  Index unlabelled = 60;
  Index labelled = 10;
  Index features = 3;
  double signal_variance = 8;
  double length = 1.5;
  Index components = 1;
  std::uint64_t seed = 1;
  Kernel kernel = Kernel::kSquaredExponential;
};

/// Independent standard normal values.
Matrix normal_rows(Index rows, Index columns, std::uint64_t seed = 1);

/// Normal features under a noisy curved boundary. The labelled rows come first.
PoolState random_state(const Recipe& recipe, const Costs& costs = {});

/// The same state with its marginals for these rows, and those targets if they are given.
PoolState with_pool(PoolState state, Matrix pool, SharedMatrix targets = {});

/// The probability that a row is positive.
inline double p_at(const PoolState& state, Index row) { return state.classifiers[0].pool->p[row]; }

/// Every unlabelled row as a candidate and a target.
Lookahead lookahead_of(const PoolState& state, Update update = Update::kJoint,
                       Loss loss = Loss::kCost);

/// Runs `check` once with each instruction set that this CPU has.
void on_every_instruction_set(const std::function<void()>& check);

double largest_gap(const Matrix& a, const Matrix& b);

/// The folders of the GPML cases: those in the tree, and any under $PROSPECT_GPML_CASES.
std::vector<std::string> gpml_cases();

/// The `key = value` lines of a case's model.txt.
std::map<std::string, std::string> gpml_model(const std::string& folder);

}  // namespace prospect::test
