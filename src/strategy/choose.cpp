#include "strategy/choose.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/random.hpp"
#include "numerics/ranking.hpp"
#include "strategy/cold_start.hpp"
#include "strategy/fantasies.hpp"

namespace prospect {
namespace {

std::span<const double> span_of(const auto& values) {
  return {values.data(), static_cast<std::size_t>(values.size())};
}

class Chooser {
 public:
  Chooser(const Strategy& strategy, const Step& step, Dispatcher& dispatcher)
      : strategy_(strategy),
        step_(step),
        dispatcher_(dispatcher),
        fantasies_(step),
        labelled_(rows_of(step.labels)),
        targets_(target_rows(step)),
        candidates_(without(step.targets ? unlabelled_rows(step) : *targets_.rows, step.excluded)) {
    if (seeks_second_class(strategy, step)) {
      distances_.emplace(step.pool);
      for (const Index row : labelled_) distances_->take(row);
    }
    for (const Index row : step.waiting) await(row);
  }

  [[nodiscard]] const Rows& candidates() const { return candidates_; }
  /// Those that equal no waiting row, if there are any.
  [[nodiscard]] const Rows& preferred() const {
    return distinct_.empty() ? candidates_ : distinct_;
  }

  [[nodiscard]] Suggestion next() const {
    return (distances_ ? best({distances_->farthest(preferred())}, 1) : best(preferred(), 1))[0];
  }

  void await(Index row) {
    const MappedMatrix& pool = *step_.pool;
    if (waiting_.empty()) distinct_ = candidates_;
    std::erase(candidates_, row);
    std::erase_if(distinct_, [&](Index other) { return pool.row(other) == pool.row(row); });
    if (!step_.targets) targets_.rows = share(without(*targets_.rows, {row}));
    if (dynamic_cast<const ModelFreeStrategy*>(&strategy_) == nullptr) fantasies_.await(row);
    if (distances_) distances_->take(row);
    waiting_.push_back(row);
  }

  /// The `wanted` best of `rows`.
  [[nodiscard]] std::vector<Suggestion> best(const Rows& rows, Index wanted) const {
    if (rows.empty()) return {};
    const RowSet candidates{step_.pool, rows == *targets_.rows ? targets_.rows : share(rows)};
    const Classifiers classifiers = fantasies_.classifiers(dispatcher_);
    std::vector<Internals> internals;
    std::vector<std::vector<int>> labels(classifiers.size());
    std::vector<Situation> situations;
    internals.reserve(classifiers.size());
    for (const auto& [positive, costs, belief] : classifiers) {
      std::vector<int>& own = labels[internals.size()];
      for (const Label& label : step_.labels) own.push_back(label.value == positive ? 1 : 0);
      internals.push_back({belief, candidates, targets_, dispatcher_, step_.notes});
      situations.push_back(situation(internals.back(), own, costs, wanted));
    }

    const auto* minimiser = dynamic_cast<const RiskStrategy*>(&strategy_);
    std::vector<double> scores =
        minimiser != nullptr ? minimiser->mean_score(situations) : mean_score(situations);
    for (double& score : scores) score *= static_cast<double>(step_.classifiers.size());
    double present = 0;
    for (const Situation& one : situations) {
      if (minimiser != nullptr)
        present += minimiser->present_risk(one) / static_cast<double>(fantasies_.histories());
    }
    std::vector<Suggestion> chosen;
    for (const Index i : rank(scores, wanted)) {
      chosen.push_back({rows[i], shown_probability(step_, rows[i]), scores[i]});
      if (minimiser != nullptr) chosen.back().risk = present - scores[i];
    }
    return chosen;
  }

 private:
  [[nodiscard]] Situation situation(const Internals& in, std::span<const int> labels,
                                    const Costs& costs, Index wanted) const {
    return {.features = span_of(*step_.pool),
            .feature_count = step_.pool->cols(),
            .labelled = labelled_,
            .labels = labels,
            .waiting = waiting_,
            .candidates = *in.candidates.rows,
            .p = span_of(in.belief.pool->p),
            .latent_mean = span_of(in.belief.pool->mean),
            .latent_variance = span_of(in.belief.pool->variance),
            .costs = costs,
            .seed = stream_seed(step_.seed, "pick", 0, std::ssize(waiting_)),
            .wanted = std::min(wanted, in.candidates.size()),
            .internals = &in};
  }

  [[nodiscard]] std::vector<double> mean_score(std::vector<Situation> situations) const {
    std::vector<double> mean(situations[0].candidates.size());
    for (Situation& one : situations) {
      if (situations.size() > 1) one.wanted = std::ssize(mean);
      const std::vector<double> scores = strategy_.score(one);
      const auto missing = std::ranges::count_if(scores, [](double s) { return std::isnan(s); });
      if (scores.size() != mean.size() || missing > 0) {
        throw std::runtime_error(fmt::format(
            "the strategy gave {} scores, {} of them NaN, for {} candidates; each needs one number",
            scores.size(), missing, mean.size()));
      }
      for (std::size_t i = 0; i < mean.size(); ++i) {
        // Opposite infinities give NaN, which fmax turns into the lowest score.
        mean[i] =
            std::fmax(mean[i] + scores[i] / static_cast<double>(situations.size()), -HUGE_VAL);
      }
    }
    return mean;
  }

  const Strategy& strategy_;
  const Step& step_;
  Dispatcher& dispatcher_;
  Fantasies fantasies_;
  Rows labelled_;
  RowSet targets_;
  Rows candidates_;
  Rows distinct_;
  Rows waiting_;
  std::optional<Distances> distances_;  ///< While the second class is sought.
};

}  // namespace

std::vector<Suggestion> score_all(const Strategy& strategy, const Step& step,
                                  Dispatcher& dispatcher, Index wanted) {
  const Chooser chooser(strategy, step, dispatcher);
  return chooser.best(chooser.candidates(), std::min(wanted, step.pool->rows()));
}

std::vector<Suggestion> choose(const Strategy& strategy, const Step& step, Index count,
                               Dispatcher& dispatcher) {
  if (count == 0) return {};
  Chooser chooser(strategy, step, dispatcher);
  const bool scores_once = dynamic_cast<const ModelFreeStrategy*>(&strategy) != nullptr;
  std::vector<Suggestion> ranking;
  if (scores_once) ranking = chooser.best(chooser.candidates(), step.pool->rows());
  std::vector<Suggestion> batch;
  while (!chooser.candidates().empty()) {
    if (!scores_once) ranking = {chooser.next()};
    batch.push_back(*std::ranges::find_if(ranking, [&](const Suggestion& pick) {
      return std::ranges::binary_search(chooser.preferred(), pick.row);
    }));
    if (std::ssize(batch) == count) break;
    chooser.await(batch.back().row);
  }
  return batch;
}

}  // namespace prospect
