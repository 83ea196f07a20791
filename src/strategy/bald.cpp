// The row whose label tells most about f, or about the hyperparameters: see information.hpp.
#include "base/option_values.hpp"
#include "numerics/normal.hpp"
#include "strategy/acquisition.hpp"
#include "strategy/registry.hpp"

namespace prospect {
namespace {

class Bald : public Strategy, public Smooth {
 public:
  explicit Bald(const StrategySettings& settings)
      : about_(one_of<About>(
            "about", settings.at("about"),
            {{"function", About::kFunction}, {"hyperparameters", About::kHyperparameters}})) {}

  [[nodiscard]] std::vector<double> score(const Situation& situation) const override {
    const Mixture& model = *situation.internals->belief.model;
    const Marginals& pool = *situation.internals->belief.pool;
    return score_each(situation, [&](Index row) {
      double information = entropy_bits(pool.p[row], pool.not_p[row]);
      for (Index i = 0; i < std::ssize(model); ++i)
        information -= model[i].weight * entropy_left(about_, pool.under(i, row)).value;
      return information;
    });
  }

  [[nodiscard]] Aim aim() const override { return {about_}; }

 private:
  About about_;
};

}  // namespace

StrategyInfo bald_strategy() {
  return {"bald",
          "the most information about the latent function, or about its hyperparameters",
          make_from_settings<Bald>,
          {{"about", "function", "what bald asks about: function or hyperparameters"}}};
}

}  // namespace prospect
