#include "strategy/crashes.hpp"

#include "model/views.hpp"
#include "strategy/cold_start.hpp"

namespace prospect {

namespace {

/// Returns the share of the rows that have the least figures, and any others up to `allowed`.
Rows least_of(Rows rows, const Vector& figures, double share, double allowed) {
  Vector own = figures(rows);
  const auto last = own.begin() + static_cast<Index>(share * static_cast<double>(own.size() - 1));
  std::nth_element(own.begin(), last, own.end());
  std::erase_if(rows, [&](Index row) { return figures[row] > std::max(allowed, *last); });
  return rows;
}

}  // namespace

CrashModel fit_crashes(const Shared<Hyperprior>& hyperprior, const PoolState& state,
                       const Matrix& crashed, Dispatcher& dispatcher) {
  constexpr Index kMostOfEach = 300;
  const auto examples = [&](const Matrix& rows, Index value) {
    return Examples{fixed_sample(rows, kMostOfEach),
                    Rows(std::min(rows.rows(), kMostOfEach), value)};
  };
  const Examples all = examples(state.examples().inputs, 0).followed_by(examples(crashed, 1));
  return {fit_mixtures(hyperprior, all, {1}, {}, dispatcher, [](const std::string&) {})[0],
          static_cast<double>(crashed.rows()) /
              static_cast<double>(crashed.rows() + std::ssize(state.labels))};
}

Rows reliable_rows(const PoolState& state, Rows rows, Dispatcher& dispatcher) {
  constexpr double kBoldestChance = 0.3;
  constexpr double kUsualRate = 0.1;
  if (!state.crashes || rows.empty()) return rows;
  const double rate = state.crashes->rate;
  const Vector p = predict(state.crashes->mixture, state.pool, dispatcher).p;
  rows = least_of(std::move(rows), p, 0.25, kBoldestChance - rate);
  if (rate <= kUsualRate || state.labels.empty()) return rows;
  Distances distances(state.pool);
  for (const Label& label : state.labels) distances.take(label.row);
  return least_of(std::move(rows), distances.squared(), std::max(1 - 3 * (rate - kUsualRate), 0.25),
                  0);
}

}  // namespace prospect
