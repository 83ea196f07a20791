// The public face of the Learner: checks what a caller's own program gives.
#include "prospect/learn.hpp"

#include <fmt/core.h>

#include <cmath>

#include "learner/learner.hpp"
#include "model/predict.hpp"
#include "model/scaling.hpp"
#include "prospect/error.hpp"
#include "strategy/registry.hpp"

namespace prospect {
namespace {

Learner learner_for(const Pool& pool, const Options& options, Dispatcher& dispatcher) {
  const Index size = std::ssize(pool.features);
  if (pool.feature_count < 1 || size == 0 || size % pool.feature_count != 0) {
    throw InputError(fmt::format(
        "the pool has {} values and a feature_count of {}; it needs one or more whole rows", size,
        pool.feature_count));
  }
  const Index rows = size / pool.feature_count;
  for (Index i = 0; i < size; ++i) {
    if (std::abs(pool.features[i]) <= 1e100) continue;
    throw InputError(
        fmt::format("features[{}, {}] is {}; features must be finite and at most 1e100 in size",
                    i / pool.feature_count, i % pool.feature_count, pool.features[i]));
  }
  std::vector<Label> labels;
  for (const Observation& observation : pool.observations) {
    labels.push_back({observation.row, observation.positive ? 1 : 0});
    if (observation.row >= 0 && observation.row < rows) continue;
    throw InputError(fmt::format("an observation is of row {}; the pool's rows are 0 to {}",
                                 observation.row, rows - 1));
  }
  Matrix features = Eigen::Map<const Matrix>(pool.features.data(), rows, pool.feature_count);
  options.costs.validate();
  options.model.validate(pool.feature_count);
  const Scaling scaling = Scaling::of(features, options.model);
  Learner learner(freeze(scaling.apply(std::move(features))), options, dispatcher,
                  [](const std::string&) {});
  learner.observe(labels);
  return learner;
}

}  // namespace

std::vector<Suggestion> suggest(const Pool& pool, const Options& options, int threads) {
  if (options.batch < 1) {
    throw InputError(fmt::format("the batch is {}; give 1 or more", options.batch));
  }
  const auto strategy = StrategySpec::parse(options.strategy).make();
  Dispatcher dispatcher(threads);
  auto batch =
      choose(*strategy, learner_for(pool, options, dispatcher).step(), options.batch, dispatcher);
  if (batch.empty()) throw InputError("every row of the pool is labelled; add unlabelled rows");
  return batch;
}

std::vector<Prediction> predict(const Pool& pool, const Options& options, int threads) {
  Dispatcher dispatcher(threads);
  Learner learner = learner_for(pool, options, dispatcher);
  const Step step = learner.step();
  const Marginals& at = *step.classifiers[0].belief.pool;
  std::vector<Prediction> predictions;
  for (Index row = 0; row < at.p.size(); ++row) {
    predictions.push_back({at.p[row], margin(options.costs, at.p[row], at.not_p[row]) >= 0,
                           at.mean[row], at.variance[row]});
  }
  return predictions;
}

}  // namespace prospect
