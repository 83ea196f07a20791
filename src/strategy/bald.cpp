// The row whose label tells most about f (Houlsby, Huszar, Ghahramani and Lengyel 2011):
//
//   h(p) - E[h(Phi(f))],    E[h(Phi(f))] ~ C / sqrt(v + C^2) exp(-mu^2 / (2 (v + C^2))),
//
// in bits, C^2 = pi ln(2) / 2. Under a mixture the expectation is over its components too.
#include <cmath>
#include <numbers>

#include "core/normal.hpp"
#include "strategy/internals.hpp"
#include "strategy/registry.hpp"

namespace prospect {
namespace {

class Bald : public Strategy {
 public:
  [[nodiscard]] std::vector<double> score(const Situation& situation) const override {
    constexpr double kCSquared = std::numbers::pi * std::numbers::ln2 / 2;
    const Mixture& model = *situation.internals->belief.model;
    const Marginals& pool = *situation.internals->belief.pool;
    return score_each(situation, [&](Index row) {
      double information = entropy_bits(pool.p[row], pool.not_p[row]);
      for (Index i = 0; i < std::ssize(model); ++i) {
        const auto [mu, v] = pool.under(i, row);
        const double width = v + kCSquared;
        information -=
            model[i].weight * std::sqrt(kCSquared / width) * std::exp(-mu * mu / (2 * width));
      }
      return information;
    });
  }
};

}  // namespace

StrategyInfo bald_strategy() {
  return {"bald", "the most information about the latent function", make_plain<Bald>};
}

}  // namespace prospect
