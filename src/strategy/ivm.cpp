// The informative vector machine's score: the fall in the posterior's entropy, in nats, from one
// site update,
//
//   -log(1 - v b) / 2,    b = r (s z + r) / (1 + v),    r = N(z) / Phi(s z).
//
// The original sees the label s. Here it is averaged out, as are a mixture's components.
#include <cmath>

#include "numerics/normal.hpp"
#include "strategy/registry.hpp"

namespace prospect {
namespace {

class Ivm : public PerClassifier {
 public:
  Ivm() : PerClassifier({.marginal = true}) {}

  [[nodiscard]] std::vector<double> score_under(const ScoreRequest& request,
                                                const Classifier& classifier) const override {
    const Mixture& model = *classifier.mixture;
    const Marginals& pool = *classifier.pool;
    return score_each(request, [&](Index row) {
      double fall = 0;
      for (Index i = 0; i < std::ssize(model); ++i) {
        const Event& answer = model[i].posterior.prior.likelihood.positive;
        const auto [mu, v] = pool.under(i, row);
        for (const double sign : {1, -1}) {
          const double z = sign * answer.z({mu, v});
          fall -= model[i].weight * normal_cdf(z) *
                  std::log1p(-v * probit_slopes(z).shrink / answer.variance(v)) / 2;
        }
      }
      return fall;
    });
  }
};

}  // namespace

StrategyEntry ivm_strategy() {
  return {"ivm", "the greatest expected fall in the posterior's entropy", make_plain<Ivm>};
}

}  // namespace prospect
