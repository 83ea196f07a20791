#include "strategy/registry.hpp"

namespace prospect {

std::vector<StrategyInfo>& Strategies::all() {
  static std::vector<StrategyInfo> all = {
      expected_cost_strategy(), bald_strategy(),    uncertainty_strategy(), entropy_strategy(),
      qbc_strategy(),           ivm_strategy(),     svm_margin_strategy(),  self_conf_strategy(),
      random_strategy(),        command_strategy(),
  };
  return all;
}

void register_strategy(StrategyInfo info) { StrategySpec::add(std::move(info)); }

}  // namespace prospect
