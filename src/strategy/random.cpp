// Passive learning, the yardstick.
#include "base/random.hpp"
#include "strategy/acquisition.hpp"
#include "strategy/registry.hpp"

namespace prospect {
namespace {

class Random : public ModelFreeStrategy {
 public:
  [[nodiscard]] std::vector<double> score(const Situation& situation) const override {
    Rng rng(situation.seed);
    return score_each(situation, [&](Index /*row*/) { return rng.uniform(); });
  }
};

}  // namespace

StrategyInfo random_strategy() { return {"random", "any row, uniformly", make_plain<Random>}; }

}  // namespace prospect
