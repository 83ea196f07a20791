// Bayesian active learning by disagreement (BALD). The score is the information, in bits, that a
// row's label gives about the latent function or the hyperparameters: see
// lookahead/information.hpp.
#include "base/option_values.hpp"
#include "numerics/normal.hpp"
#include "strategy/registry.hpp"

namespace prospect {
namespace {

class Bald : public PerClassifier {
 public:
  explicit Bald(const Settings& settings)
      : Bald(one_of<About>(
            "about", settings.at("about"),
            {{"function", About::kFunction}, {"hyperparameters", About::kHyperparameters}})) {}

  explicit Bald(About about)
      : PerClassifier({.smooth = SmoothObjective{about},
                       .marginal = true,
                       .needs_two_classes = about == About::kHyperparameters}) {}

  [[nodiscard]] std::vector<double> score_under(const ScoreRequest& request,
                                                const Classifier& classifier) const override {
    const Mixture& model = *classifier.mixture;
    const Marginals& pool = *classifier.pool;
    const About about = *traits().smooth->about;
    return score_each(request, [&](Index row) {
      double information = entropy_bits(pool.p[row], pool.not_p[row]);
      for (Index i = 0; i < std::ssize(model); ++i) {
        const Event& answer = model[i].posterior.prior.likelihood.positive;
        information -= model[i].weight * entropy_left(about, answer, pool.under(i, row)).value;
      }
      return information;
    });
  }
};

}  // namespace

StrategyEntry bald_strategy() {
  return {"bald",
          "the most information about the latent function, or about its hyperparameters",
          make_from_settings<Bald>,
          {{"about", "function", "what bald asks about: function or hyperparameters"}}};
}

}  // namespace prospect
