#include "prospect/learn.hpp"

#include "lookahead/criterion.hpp"
#include "prospect/learner.hpp"

namespace prospect {
namespace {

Learner learner_for(const Pool& pool, const Options& options, int threads) {
  Problem problem{PoolSpace{{pool.features, pool.feature_count}}};
  for (const auto& [row, positive] : pool.observations)
    problem.labels.push_back({row, positive ? 1 : 0});
  return Learner(std::move(problem), options, {threads});
}

}  // namespace

std::vector<Suggestion> suggest(const Pool& pool, const Options& options, int threads) {
  std::vector<Suggestion> batch;
  for (const Pick& pick : learner_for(pool, options, threads).ask())
    batch.push_back({pick.query.rows[0], pick.p, pick.score, pick.risk});
  if (batch.empty()) throw InputError("every row of the pool is labelled; add unlabelled rows");
  return batch;
}

std::vector<Prediction> predict(const Pool& pool, const Options& options, int threads) {
  const Predictions at = learner_for(pool, options, threads).predict();
  std::vector<Prediction> predictions;
  for (std::int64_t row = 0; row < std::ssize(at.decisions); ++row) {
    const std::span p = at.of(row);
    predictions.push_back({p[1], margin(options.costs, p[1], p[0]) >= 0, at.latent_mean[row],
                           at.latent_variance[row]});
  }
  return predictions;
}

}  // namespace prospect
