#pragma once

#include <string_view>

#include "prospect/strategy.hpp"

namespace prospect {

/// The built-in strategies, then the registered ones. Help texts and tests read this list.
const std::vector<StrategyInfo>& strategies();

/// A strategy with a value for every parameter.
struct StrategySpec {
  std::string name;
  StrategySettings settings;

  /// Reads "name:key=value:key=value"; "\:" is a colon within a value. Parameters that it leaves
  /// out come from `common`, or else are at their defaults. Throws InputError.
  static StrategySpec parse(std::string_view text, const StrategySettings& common = {});

  /// The form that parse() reads, without the parameters that are at their defaults.
  [[nodiscard]] std::string text() const;

  [[nodiscard]] std::unique_ptr<Strategy> make() const;
};

/// For a strategy without parameters.
template <class S>
std::unique_ptr<Strategy> make_plain(const StrategySettings& /*settings*/) {
  return std::make_unique<S>();
}

template <class S>
std::unique_ptr<Strategy> make_from_settings(const StrategySettings& settings) {
  return std::make_unique<S>(settings);
}

// Each is defined in the strategy's own file.
StrategyInfo expected_cost_strategy();
StrategyInfo bald_strategy();
StrategyInfo uncertainty_strategy();
StrategyInfo entropy_strategy();
StrategyInfo qbc_strategy();
StrategyInfo ivm_strategy();
StrategyInfo svm_margin_strategy();
StrategyInfo self_conf_strategy();
StrategyInfo random_strategy();
StrategyInfo command_strategy();

}  // namespace prospect
