#include "strategy/fantasies.hpp"

#include "base/random.hpp"

namespace prospect {

AnswerDraws::AnswerDraws(const PoolState& state)
    : state_(state), classes_(classes_by_first_label(state.labels, state.costs.classes())) {}

Matrix AnswerDraws::next(const std::function<double(Index, Index)>& p) {
  Rng rng(stream_seed(state_.seed, "imagined answer", 0, drawn_++));
  const Rows strata = rng.sample(kHistories, kHistories);
  Matrix signs(kHistories, state_.classifiers.size());
  for (Index i = 0; i < kHistories; ++i) {
    const Vector chances =
        class_probabilities(Vector::NullaryExpr(signs.cols(), [&](Index k) { return p(i, k); }));
    double u = (static_cast<double>(strata[i]) + rng.uniform()) / static_cast<double>(kHistories);
    auto drawn = classes_.rbegin();
    while (drawn + 1 != classes_.rend() && u >= chances[*drawn]) u -= chances[*drawn++];
    for (Index k = 0; k < signs.cols(); ++k)
      signs(i, k) = state_.classifiers[k].positive == *drawn ? 1 : -1;
  }
  return signs;
}

Fantasies::Fantasies(const PoolState& state)
    : state_(state), draws_(state), histories_{state.mixtures()} {}

void Fantasies::await(Index row) {
  histories_.resize(AnswerDraws::kHistories, histories_[0]);
  const Matrix signs = draws_.next([&](Index i, Index k) {
    return marginals(*histories_[i][k], *state_.pool, {&row, 1}).p[0];
  });
  for (Index i = 0; i < signs.rows(); ++i) {
    for (Index k = 0; k < signs.cols(); ++k)
      histories_[i][k] = share(with_site(*histories_[i][k], *state_.pool, row, signs(i, k)));
  }
}

Classifiers Fantasies::classifiers(Dispatcher& dispatcher) const {
  if (awaited() == 0) return state_.classifiers;
  Classifiers all;
  for (const Mixtures& models : histories_) {
    for (std::size_t k = 0; k < models.size(); ++k) {
      // A history differs from the real posterior only by its imagined sites, so updating the real
      // marginals saves most of the work.
      const Classifier& real = state_.classifiers[k];
      const auto update = [&](const SharedMatrix& table, const Marginals& before) {
        return share(predict(models[k], table, dispatcher,
                             {std::ssize(real.mixture->front().posterior.basis), before.moments}));
      };
      Classifier one{real.positive, real.costs, models[k], update(state_.pool, *real.pool)};
      one.targets = state_.targets ? update(state_.targets, *real.targets) : one.pool;
      all.push_back(std::move(one));
    }
  }
  return all;
}

}  // namespace prospect
