#include "strategy/choose.hpp"

#include <algorithm>
#include <cmath>

#include "base/random.hpp"
#include "base/stop.hpp"
#include "numerics/ranking.hpp"
#include "strategy/cold_start.hpp"
#include "strategy/fantasies.hpp"

namespace prospect {
namespace {

/// Scores the candidates for one pick after another, as the earlier picks become pending.
class Chooser {
 public:
  Chooser(const Acquisition& strategy, const PoolState& state, Dispatcher& dispatcher)
      : strategy_(strategy),
        state_(state),
        dispatcher_(dispatcher),
        fantasies_(state),

        targets_(state.target_rows()),
        candidates_(
            without(state.targets ? state.unlabelled_rows() : *targets_.rows, state.excluded)) {
    if (seeks_second_class(strategy, state)) {
      distances_.emplace(state.pool);
      for (const Label& label : state.labels) distances_->take(label.row);
    }
    for (const Index row : state.pending) await(row);
  }

  [[nodiscard]] const Rows& candidates() const { return candidates_; }
  /// Returns the candidates that equal no pending row, or all of them if there are none such.
  [[nodiscard]] const Rows& preferred() const {
    return distinct_.empty() ? candidates_ : distinct_;
  }

  [[nodiscard]] ScoredRow next() const {
    return (distances_ ? best({distances_->farthest(preferred())}, 1) : best(preferred(), 1))[0];
  }

  void await(Index row) {
    throw_if_stopped();
    const MappedMatrix& pool = *state_.pool;
    if (pending_.empty()) distinct_ = candidates_;
    std::erase(candidates_, row);
    std::erase_if(distinct_, [&](Index other) { return pool.row(other) == pool.row(row); });
    if (!state_.targets) targets_.rows = share(without(*targets_.rows, {row}));
    if (strategy_.traits().uses_model) fantasies_.await(row);
    if (distances_) distances_->take(row);
    pending_.push_back(row);
  }

  /// Returns the `wanted` best of `rows`.
  [[nodiscard]] std::vector<ScoredRow> best(const Rows& rows, Index wanted) const {
    if (rows.empty()) return {};
    const RowSet candidates{state_.pool, rows == *targets_.rows ? targets_.rows : share(rows)};
    const Classifiers classifiers = fantasies_.classifiers(dispatcher_);
    const ScoreRequest request{.state = state_,
                               .classifiers = classifiers,
                               .candidates = candidates,
                               .targets = targets_,
                               .pending = pending_,
                               .wanted = std::min(wanted, candidates.size()),
                               .seed = stream_seed(state_.seed, "pick", 0, std::ssize(pending_)),
                               .dispatcher = dispatcher_};
    std::vector<double> scores = strategy_.score(request);
    for (double& score : scores) score *= static_cast<double>(state_.classifiers.size());
    double present = 0;
    for (const Classifier& one : classifiers)
      present += strategy_.present_risk(request, one) / static_cast<double>(fantasies_.histories());

    std::vector<ScoredRow> chosen;
    for (const Index i : rank(scores, wanted)) {
      chosen.push_back({rows[i], scores[i]});
      if (strategy_.traits().lowers_risk) chosen.back().risk = present - scores[i];
    }
    return chosen;
  }

 private:
  const Acquisition& strategy_;
  const PoolState& state_;
  Dispatcher& dispatcher_;
  Fantasies fantasies_;

  RowSet targets_;
  Rows candidates_;
  Rows distinct_;
  Rows pending_;
  std::optional<Distances> distances_;  ///< It is set while the second class is sought.
};

}  // namespace

std::vector<ScoredRow> score_all(const Acquisition& strategy, const PoolState& state,
                                 Dispatcher& dispatcher, Index wanted) {
  const Chooser chooser(strategy, state, dispatcher);
  return chooser.best(chooser.candidates(), std::min(wanted, state.pool->rows()));
}

std::vector<ScoredRow> choose(const Acquisition& strategy, const PoolState& state, Index count,
                              Dispatcher& dispatcher) {
  if (count == 0) return {};
  Chooser chooser(strategy, state, dispatcher);
  const bool scores_once = !strategy.traits().uses_model;
  std::vector<ScoredRow> ranking;
  if (scores_once) ranking = chooser.best(chooser.candidates(), state.pool->rows());
  std::vector<ScoredRow> batch;
  while (!chooser.candidates().empty()) {
    if (!scores_once) ranking = {chooser.next()};
    batch.push_back(*std::ranges::find_if(ranking, [&](const ScoredRow& pick) {
      return std::ranges::binary_search(chooser.preferred(), pick.row);
    }));
    if (std::ssize(batch) == count) break;
    chooser.await(batch.back().row);
  }
  return batch;
}

}  // namespace prospect
