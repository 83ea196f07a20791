// Margin sampling: the score is -|p - T|. At equal costs that is the row of greatest entropy.
#include <cmath>

#include "strategy/acquisition.hpp"
#include "strategy/registry.hpp"

namespace prospect {
namespace {

class Uncertainty : public Strategy {
 public:
  [[nodiscard]] std::vector<double> score(const Situation& situation) const override {
    const Marginals& pool = *situation.internals->belief.pool;
    return score_each(situation, [&](Index row) {
      return 0 - std::abs(margin(situation.costs, pool.p[row], pool.not_p[row]));  // Never -0.
    });
  }
};

}  // namespace

StrategyInfo uncertainty_strategy() {
  return {"uncertainty", "the probability nearest the decision threshold", make_plain<Uncertainty>};
}

StrategyInfo entropy_strategy() {
  return {"entropy", "another name for uncertainty", make_plain<Uncertainty>};
}

}  // namespace prospect
