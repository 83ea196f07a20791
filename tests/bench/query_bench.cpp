// Times one query on a loaded pool: the fit, the marginals and the choice. jobs/benchmark.py runs
// it.
//
//   [mpirun -np N] query_bench POOL.csv LENGTH_SCALE SIGNAL_VARIANCE STRATEGY REPEATS
//
// A length scale of "-" asks for the default model.
#include <fmt/core.h>

#include <chrono>

#include "campaign/inputs.hpp"
#include "campaign/learner.hpp"
#include "parallel/network.hpp"
#include "strategy/registry.hpp"

namespace prospect {
namespace {

void time_query(const std::vector<std::string>& words) {
  const auto network = Network::join();
  if (network && network->rank() != 0) return Dispatcher::serve(*network);
  Dispatcher dispatcher(1, network.get());
  const Notes silent = [](const std::string&) {};
  Options options;
  if (words.at(2) != "-")
    options.model = {false, {std::stod(words.at(2))}, std::stod(words.at(3)), {}};
  const Inputs inputs = load_inputs({words.at(1)}, options, silent);
  const auto strategy = StrategySpec::parse(words.at(4)).make();

  fmt::print("row,risk,models,seconds\n");
  for (int i = 0; i < std::stoi(words.at(5)); ++i) {
    const auto began = std::chrono::steady_clock::now();
    Learner learner(inputs.pool, options, dispatcher, silent);
    learner.observe(inputs.observations);
    const Suggestion pick = choose(*strategy, learner.step(), 1, dispatcher).at(0);
    const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - began;
    fmt::print("{},{},{},{}\n", pick.row, pick.risk.value_or(0), learner.model()->size(),
               spent.count());
  }
}

}  // namespace
}  // namespace prospect

// NOLINTNEXTLINE(bugprone-exception-escape): the uncaught message is all that a benchmark needs.
int main(int argc, char** argv) { prospect::time_query({argv, argv + argc}); }
