// The informative vector machine's score: the fall in the posterior's entropy, in nats, from one
// site update,
//
//   -log(1 - v b) / 2,    b = r (s z + r) / (1 + v),    r = N(z) / Phi(s z).
//
// The original sees the label s. Here it is averaged out, as are a mixture's components.
#include <cmath>

#include "numerics/normal.hpp"
#include "strategy/acquisition.hpp"
#include "strategy/registry.hpp"

namespace prospect {
namespace {

class Ivm : public Strategy {
 public:
  [[nodiscard]] std::vector<double> score(const Situation& situation) const override {
    const Mixture& model = *situation.internals->belief.model;
    const Marginals& pool = *situation.internals->belief.pool;
    return score_each(situation, [&](Index row) {
      double fall = 0;
      for (Index i = 0; i < std::ssize(model); ++i) {
        const auto [mu, v] = pool.under(i, row);
        for (const double sign : {1, -1}) {
          const double z = sign * mu / std::sqrt(1 + v);
          fall -= model[i].weight * normal_cdf(z) *
                  std::log1p(-v * probit_slopes(z).shrink / (1 + v)) / 2;
        }
      }
      return fall;
    });
  }
};

}  // namespace

StrategyInfo ivm_strategy() {
  return {"ivm", "the greatest expected fall in the posterior's entropy", make_plain<Ivm>};
}

}  // namespace prospect
