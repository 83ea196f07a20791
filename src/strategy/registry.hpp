#pragma once

#include <string_view>

#include "base/catalogue.hpp"
#include "prospect/strategy.hpp"

namespace prospect {

struct Strategies {
  static constexpr const char* kNoun = "strategy";
  static constexpr const char* kPlural = "strategies";

  /// The built-in ones, then the registered ones. Help texts and tests read this list.
  static std::vector<StrategyInfo>& all();
};

using StrategySpec = Spec<Strategies>;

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
