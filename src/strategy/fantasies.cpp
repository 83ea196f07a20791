#include "strategy/fantasies.hpp"

#include "base/random.hpp"

namespace prospect {

Fantasies::Fantasies(const PoolState& state)
    : state_(state), classes_(consecutive(state.costs.classes())), histories_{state.mixtures()} {
  std::ranges::stable_sort(classes_, {}, [&](Index value) {
    return std::ranges::find(state.labels, value, &Label::value);
  });
}

void Fantasies::await(Index row) {
  constexpr Index kHistories = 4;
  histories_.resize(kHistories, histories_[0]);
  Rng rng(stream_seed(state_.seed, "imagined answer", 0, awaited_++));
  const Rows strata = rng.sample(kHistories, kHistories);
  for (Index i = 0; i < kHistories; ++i) {
    Mixtures& models = histories_[i];
    const Vector p = class_probabilities(Vector::NullaryExpr(std::ssize(models), [&](Index k) {
      return marginals(*models[k], *state_.pool, {&row, 1}).p[0];
    }));
    double u = (static_cast<double>(strata[i]) + rng.uniform()) / static_cast<double>(kHistories);
    auto drawn = classes_.rbegin();
    while (drawn + 1 != classes_.rend() && u >= p[*drawn]) u -= p[*drawn++];
    for (std::size_t k = 0; k < models.size(); ++k) {
      const double sign = state_.classifiers[k].positive == *drawn ? 1 : -1;
      models[k] = share(with_site(*models[k], *state_.pool, row, sign));
    }
  }
}

Classifiers Fantasies::classifiers(Dispatcher& dispatcher) const {
  if (awaited_ == 0) return state_.classifiers;
  Classifiers all;
  for (const Mixtures& models : histories_) {
    for (std::size_t k = 0; k < models.size(); ++k) {
      // The real marginals are those of the same sites but the imagined ones, which saves most
      // work.
      const Classifier& real = state_.classifiers[k];
      const auto update = [&](const SharedMatrix& table, const Marginals& before) {
        return share(predict(models[k], table, dispatcher,
                             {real.mixture->front().posterior.data.size(), before.moments}));
      };
      Classifier one{real.positive, real.costs, models[k], update(state_.pool, *real.pool)};
      one.targets = state_.targets ? update(state_.targets, *real.targets) : one.pool;
      all.push_back(std::move(one));
    }
  }
  return all;
}

}  // namespace prospect
