// Seeded random problems, and the reference cases.
#pragma once

#include <functional>

#include "lookahead/lookahead.hpp"
#include "strategy/choose.hpp"

namespace prospect::test {

/// The size and the prior of a problem that random_state() makes.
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

/// Returns a matrix of independent standard normal values.
Matrix normal_rows(Index rows, Index columns, std::uint64_t seed = 1);

/// Returns a fitted pool of two classes with a noisy curved boundary. The features are normal, or
/// bits for the Tanimoto kernel. The labelled rows come first.
PoolState random_state(const Recipe& recipe, const Costs& costs = {});

/// Returns the state with the same model but another pool, and with `targets` if they are given.
PoolState with_pool(PoolState state, Matrix pool, SharedMatrix targets = {});

/// Returns the probability that a row is positive.
inline double p_at(const PoolState& state, Index row) { return state.classifiers[0].pool->p[row]; }

/// Returns the lookahead whose candidates are the unlabelled rows. They are also its targets,
/// unless the state has its own.
Lookahead lookahead_of(const PoolState& state, Update update = Update::kJoint,
                       Loss loss = Loss::kCost);

/// Runs `check` once with each instruction set that this CPU has.
void on_every_instruction_set(const std::function<void()>& check);

/// Returns the largest absolute difference of two entries, or infinity if the shapes differ.
double largest_gap(const Matrix& a, const Matrix& b);

/// Returns the folders of the GPML cases: those in the tree, and any under $PROSPECT_GPML_CASES.
std::vector<std::string> gpml_cases();

/// Returns the `key = value` lines of a case's model.txt.
std::map<std::string, std::string> gpml_model(const std::string& folder);

}  // namespace prospect::test
