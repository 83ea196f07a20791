#include "strategy/choose.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/random.hpp"
#include "core/ranking.hpp"
#include "lookahead/predict.hpp"

namespace prospect {
namespace {

std::span<const double> span_of(const auto& values) {
  return {values.data(), static_cast<std::size_t>(values.size())};
}

/// The belief once the labels of `rows` are awaited.
Belief awaiting(const Step& step, const Belief& belief, const Rows& rows, Dispatcher& dispatcher) {
  if (rows.empty()) return belief;
  Shared<Mixture> model = belief.model;
  for (const Index row : rows) model = share(await_label(*model, *step.pool, row));
  return {model, share(predict(model, step.pool, dispatcher))};
}

/// The `wanted` best candidates under `belief`.
std::vector<Suggestion> best(const Strategy& strategy, const Step& step, const Belief& belief,
                             Index wanted, Dispatcher& dispatcher) {
  const Shared<Rows> targets = share(without(unlabelled_rows(step), step.waiting));
  const Shared<Rows> candidates =
      step.excluded.empty() ? targets : share(without(*targets, step.excluded));
  if (candidates->empty()) return {};

  Rows labelled;
  std::vector<int> labels;
  for (const auto& [row, positive] : step.observations) {
    labelled.push_back(row);
    labels.push_back(positive ? 1 : 0);
  }
  const Internals internals{belief, {step.pool, candidates}, {step.pool, targets}, dispatcher};
  const Situation situation{.features = span_of(*step.pool),
                            .feature_count = step.pool->cols(),
                            .labelled = labelled,
                            .labels = labels,
                            .waiting = step.waiting,
                            .candidates = *candidates,
                            .p = span_of(belief.pool->p),
                            .latent_mean = span_of(belief.pool->mean),
                            .latent_variance = span_of(belief.pool->variance),
                            .costs = step.costs,
                            .seed = stream_seed(step.seed, "pick", 0, std::ssize(step.waiting)),
                            .wanted = std::min(wanted, std::ssize(*candidates)),
                            .internals = &internals};

  const std::vector<double> scores = strategy.score(situation);
  const auto missing = std::ranges::count_if(scores, [](double s) { return std::isnan(s); });
  if (scores.size() != candidates->size() || missing > 0) {
    throw std::runtime_error(fmt::format(
        "the strategy gave {} scores, {} of them NaN, for {} candidates; each needs one number",
        scores.size(), missing, candidates->size()));
  }
  std::optional<double> present;
  if (const auto* minimiser = dynamic_cast<const RiskStrategy*>(&strategy)) {
    present = minimiser->present_risk(situation);
  }
  std::vector<Suggestion> chosen;
  for (const Index i : rank(scores, wanted)) {
    const Index row = (*candidates)[i];
    chosen.push_back({row, step.belief.pool->p[row], scores[i]});
    if (present) chosen.back().risk = *present - scores[i];
  }
  return chosen;
}

}  // namespace

Rows unlabelled_rows(const Step& step) {
  Rows labelled;
  for (const Observation& observation : step.observations) labelled.push_back(observation.row);
  return without(consecutive(step.pool->rows()), std::move(labelled));
}

Rows candidate_rows(const Step& step) {
  return without(without(unlabelled_rows(step), step.waiting), step.excluded);
}

std::vector<Suggestion> score_all(const Strategy& strategy, const Step& step,
                                  Dispatcher& dispatcher) {
  return best(strategy, step, awaiting(step, step.belief, step.waiting, dispatcher),
              step.pool->rows(), dispatcher);
}

std::vector<Suggestion> choose(const Strategy& strategy, Step step, Index count,
                               Dispatcher& dispatcher) {
  std::vector<Suggestion> batch;
  Belief belief = step.belief;
  for (Rows newly_waiting = step.waiting; std::ssize(batch) < count;) {
    belief = awaiting(step, belief, newly_waiting, dispatcher);
    const std::vector<Suggestion> pick = best(strategy, step, belief, 1, dispatcher);
    if (pick.empty()) break;
    batch.push_back(pick[0]);
    step.waiting.push_back(pick[0].row);
    newly_waiting = {pick[0].row};
  }
  return batch;
}

}  // namespace prospect
