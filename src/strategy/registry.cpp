#include "strategy/registry.hpp"

namespace prospect {

std::vector<StrategyEntry>& Strategies::all() {
  static std::vector<StrategyEntry> entries = [] {
    std::vector<StrategyEntry> built_in = {
        expected_cost_strategy(), bald_strategy(),      uncertainty_strategy(),
        entropy_strategy(),       qbc_strategy(),       ivm_strategy(),
        svm_margin_strategy(),    self_conf_strategy(), random_strategy()};
    std::ranges::move(process_strategies(), std::back_inserter(built_in));
    return built_in;
  }();
  return entries;
}

}  // namespace prospect
