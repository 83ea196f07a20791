#include "strategy/fantasies.hpp"

#include "base/random.hpp"

namespace prospect {

Fantasies::Fantasies(const Step& step)
    : step_(step), classes_(consecutive(step.costs.classes())), histories_(1) {
  for (const Classifier& one : step.classifiers) histories_[0].push_back(one.belief.model);
  std::ranges::stable_sort(classes_, {}, [&](Index value) {
    return std::ranges::find(step.labels, value, &Label::value);
  });
}

void Fantasies::await(Index row) {
  constexpr Index kHistories = 4;
  histories_.resize(kHistories, histories_[0]);
  Rng rng(stream_seed(step_.seed, "imagined answer", 0, awaited_++));
  const Rows strata = rng.sample(kHistories, kHistories);
  for (Index i = 0; i < kHistories; ++i) {
    Models& models = histories_[i];
    const Vector p = class_probabilities(Vector::NullaryExpr(std::ssize(models), [&](Index k) {
      return marginals(*models[k], *step_.pool, {&row, 1}).p[0];
    }));
    double u = (static_cast<double>(strata[i]) + rng.uniform()) / static_cast<double>(kHistories);
    auto drawn = classes_.rbegin();
    while (drawn + 1 != classes_.rend() && u >= p[*drawn]) u -= p[*drawn++];
    for (std::size_t k = 0; k < models.size(); ++k) {
      const double sign = step_.classifiers[k].positive == *drawn ? 1 : -1;
      models[k] = share(with_site(*models[k], *step_.pool, row, sign));
    }
  }
}

Classifiers Fantasies::classifiers(Dispatcher& dispatcher) const {
  if (awaited_ == 0) return step_.classifiers;
  Classifiers all;
  for (const Models& models : histories_) {
    for (std::size_t k = 0; k < models.size(); ++k) {
      const auto& [positive, costs, real] = step_.classifiers[k];
      all.push_back(
          {positive, costs, believe(models[k], step_.pool, step_.targets, dispatcher, &real)});
    }
  }
  return all;
}

}  // namespace prospect
