// The strategies by name. Help texts and the shared tests read this list too.
#pragma once

#include "base/catalogue.hpp"
#include "prospect/strategy.hpp"
#include "strategy/acquisition.hpp"

namespace prospect {

/// A strategy's name, its parameters, and the function that makes it.
struct StrategyEntry {
  std::string name;
  std::string help;  ///< A one-line description, which --help prints.
  /// Makes the strategy. It throws InputError on a setting that it cannot use.
  std::function<std::unique_ptr<Acquisition>(const Settings&)> make;
  std::vector<Parameter> parameters{};
};

/// The catalogue of strategies, in the form that Spec reads: see base/catalogue.hpp.
struct Strategies {
  static constexpr const char* kNoun = "strategy";
  static constexpr const char* kPlural = "strategies";

  /// Returns the built-in strategies, and then the registered ones.
  static std::vector<StrategyEntry>& all();
};

using StrategySpec = Spec<Strategies>;

/// The `make` function of a strategy that has no parameters.
template <class S>
std::unique_ptr<Acquisition> make_plain(const Settings& /*settings*/) {
  return std::make_unique<S>();
}

/// The `make` function of a strategy whose constructor reads the settings.
template <class S>
std::unique_ptr<Acquisition> make_from_settings(const Settings& settings) {
  return std::make_unique<S>(settings);
}

/// Returns the entry for a strategy that is written against the public interface.
StrategyEntry entry_for(StrategyInfo info);

/// Returns the strategies that start child processes, which the engine may not do. The definition
/// depends on the library that is linked: prospect::prospect has run/command_strategy.cpp, and
/// prospect::engine has engine_only.cpp.
std::vector<StrategyEntry> process_strategies();

// Each of these is defined in the strategy's own file.
StrategyEntry expected_cost_strategy();
StrategyEntry bald_strategy();
StrategyEntry uncertainty_strategy();
StrategyEntry entropy_strategy();
StrategyEntry qbc_strategy();
StrategyEntry ivm_strategy();
StrategyEntry svm_margin_strategy();
StrategyEntry self_conf_strategy();
StrategyEntry random_strategy();

}  // namespace prospect
