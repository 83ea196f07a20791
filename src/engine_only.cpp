// What prospect::engine has in place of the layers above it.
#include "strategy/registry.hpp"

namespace prospect {

std::vector<StrategyEntry> process_strategies() { return {}; }

}  // namespace prospect
