#include "strategy/crashes.hpp"

#include "model/views.hpp"
#include "strategy/cold_start.hpp"

namespace prospect {
namespace {

/// Returns the fraction `share` of the rows that have the lowest values, and any other row whose
/// value is at most `allowed`. `values` is indexed by row.
Rows keep_lowest(Rows rows, const Vector& values, double share, double allowed) {
  Vector own = values(rows);
  const auto last = own.begin() + static_cast<Index>(share * static_cast<double>(own.size() - 1));
  std::nth_element(own.begin(), last, own.end());
  std::erase_if(rows, [&](Index row) { return values[row] > std::max(allowed, *last); });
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
  constexpr double kMostCrashProbability = 0.3;
  constexpr double kTolerableRate = 0.1;
  if (!state.crashes || rows.empty()) return rows;
  const double rate = state.crashes->rate;
  const Vector p = predict(state.crashes->mixture, state.pool, dispatcher).p;
  rows = keep_lowest(std::move(rows), p, 0.25, kMostCrashProbability - rate);
  if (rate <= kTolerableRate || state.labels.empty()) return rows;
  const NearestDistances distances(state);
  return keep_lowest(std::move(rows), distances.squared(),
                     std::max(1 - 3 * (rate - kTolerableRate), 0.25), 0);
}

}  // namespace prospect
