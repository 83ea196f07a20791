// Passive learning, the baseline for the other strategies: every score is a uniform random number.
#include "base/random.hpp"
#include "strategy/registry.hpp"

namespace prospect {
namespace {

class Random : public PerClassifier {
 public:
  Random() : PerClassifier({.uses_model = false, .reads_values = true}) {}

  [[nodiscard]] std::vector<double> score_under(const ScoreRequest& request,
                                                const Classifier& /*classifier*/) const override {
    Rng rng(request.seed);
    return score_each(request, [&](Index /*row*/) { return rng.uniform(); });
  }
};

}  // namespace

StrategyEntry random_strategy() { return {"random", "any row, uniformly", make_plain<Random>}; }

}  // namespace prospect
