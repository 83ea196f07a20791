#include "strategy/choose.hpp"

#include <algorithm>
#include <set>

#include "base/random.hpp"
#include "base/stop.hpp"
#include "lookahead/doubt.hpp"
#include "numerics/ranking.hpp"
#include "strategy/cold_start.hpp"
#include "strategy/crashes.hpp"
#include "strategy/fantasies.hpp"
#include "strategy/multiclass_choice.hpp"
#include "strategy/shortlist.hpp"

namespace prospect {
namespace {

/// Orders the rows of a table by their features, so that equal rows are equivalent.
struct ByFeatures {
  SharedMatrix table;

  bool operator()(Index a, Index b) const {
    const auto features = [&](Index row) {
      return std::span(table->row(row).data(), table->cols());
    };
    return std::ranges::lexicographical_compare(features(a), features(b));
  }
};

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
    if (seeks_second_class(strategy, state) ||
        fills_space(strategy, state, std::ssize(state.pending))) {
      distances_.emplace(state);
    }
    await(state.pending);
    candidates_ = reliable_rows(state, std::move(candidates_), dispatcher);
    std::erase_if(distinct_,
                  [&](Index row) { return !std::ranges::binary_search(candidates_, row); });
  }

  [[nodiscard]] const Rows& candidates() const { return candidates_; }
  /// Returns the candidates whose features differ from every pending row's, or if there are none,
  /// all candidates.
  [[nodiscard]] const Rows& preferred() const {
    return distinct_.empty() ? candidates_ : distinct_;
  }

  /// Returns the next pick: the farthest row during a cold start, and otherwise the best score.
  [[nodiscard]] ScoredRow next() {
    if (state_.surrogate && !fills_space(strategy_, state_, std::ssize(pending_)))
      distances_.reset();
    return (distances_ ? best({distances_->farthest(preferred())}, 1) : best(preferred(), 1))[0];
  }

  /// Returns whether no pick changes the scores of the others.
  [[nodiscard]] bool scores_once() const {
    const StrategyTraits& traits = strategy_.traits();
    return !traits.uses_model || (traits.finds && !state_.surrogate && !distances_);
  }

  /// Returns up to `count` of the best preferred rows, from scores that are computed only once. No
  /// two have equal features, unless only copies of pending rows are left.
  [[nodiscard]] std::vector<ScoredRow> best_distinct(Index count) {
    if (ranking_.empty()) ranking_ = best(candidates_, state_.pool->rows());
    std::set<Index, ByFeatures> taken(ByFeatures{state_.pool});
    std::vector<ScoredRow> picks;
    for (const ScoredRow& pick : ranking_) {
      if (std::ranges::binary_search(preferred(), pick.row) &&
          ((distinct_.empty() && !pending_.empty()) || taken.insert(pick.row).second))
        picks.push_back(pick);
      if (std::ssize(picks) == count) break;
    }
    return picks;
  }

  /// Returns whether the next `count` picks should come from from_shortlist(). A pick with nothing
  /// pending never does. Nor does one under binary classifiers if the candidates and the pending
  /// rows are so few that scoring in full costs little.
  [[nodiscard]] bool wants_shortlist(Index count) const {
    constexpr Index kFewPending = 32;
    const StrategyTraits& traits = strategy_.traits();
    return (traits.marginal || traits.pairwise) && !distances_ && !pending_.empty() &&
           !state_.surrogate &&
           (state_.multiclass || std::ssize(preferred()) > Shortlist::size_for(count) ||
            std::ssize(pending_) + count > kFewPending);
  }

  /// Returns from 1 to `count` picks. The shortlist holds the doubtful rows for a lookahead, and
  /// otherwise those that score best before any answer is imagined.
  [[nodiscard]] std::vector<ScoredRow> from_shortlist(Index count) const {
    if (state_.multiclass) {
      return batch_under_multiclass(strategy_, request_for(state_.classifiers, preferred(), count),
                                    !distinct_.empty());
    }
    const Index size = std::min(Shortlist::size_for(count), std::ssize(preferred()));
    Rows rows;
    if (strategy_.traits().pairwise) {
      rows = doubtful_rows(state_.classifiers, preferred(),
                           std::max(size, std::ssize(preferred()) / 4), size, state_.seed);
    } else {
      rows = highest(strategy_.score(request_for(state_.classifiers, preferred(), size)), size);
      for (Index& i : rows) i = preferred()[i];
    }
    Shortlist shortlist(strategy_, request_for(state_.classifiers, rows, count));
    std::vector<ScoredRow> picks;
    while (std::ssize(picks) < count) {
      const std::optional<ScoredRow> pick = shortlist.next(!distinct_.empty());
      if (!pick) break;
      picks.push_back(*pick);
      dispatcher_.report_progress("choosing the batch", std::ssize(picks), count);
    }
    return picks;
  }

  /// Makes some rows pending. It takes O(m log r) comparisons for m candidates and r rows.
  void await(const Rows& rows) {
    if (rows.empty()) return;
    throw_if_stopped();
    const std::set<Index, ByFeatures> awaited(rows.begin(), rows.end(), ByFeatures{state_.pool});
    if (pending_.empty()) distinct_ = candidates_;
    std::erase_if(distinct_, [&](Index other) { return awaited.contains(other); });
    candidates_ = without(std::move(candidates_), rows);
    if (!state_.targets) targets_.rows = share(without(*targets_.rows, rows));
    for (const Index row : rows) {
      if (distances_) distances_->take(row);
      pending_.push_back(row);
    }
  }

  /// Returns the `wanted` best of `rows`, scored in full under each imagined history.
  [[nodiscard]] std::vector<ScoredRow> best(const Rows& rows, Index wanted) {
    if (rows.empty()) return {};
    if (state_.surrogate) {
      const ScoreRequest request = request_for(state_.classifiers, rows, wanted);
      return best_of(strategy_.score_values(request), request);
    }
    if (strategy_.traits().finds) {
      const ScoreRequest request = request_for(state_.classifiers, rows, wanted);
      return best_of({strategy_.score(request)}, request);
    }
    if (state_.multiclass)
      return best_under_multiclass(strategy_, request_for(state_.classifiers, rows, wanted));
    while (strategy_.traits().uses_model && fantasies_.awaited() < std::ssize(pending_)) {
      throw_if_stopped();
      fantasies_.await(pending_[fantasies_.awaited()]);
    }
    const Classifiers classifiers = fantasies_.classifiers(dispatcher_);
    const ScoreRequest request = request_for(classifiers, rows, wanted);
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
  [[nodiscard]] ScoreRequest request_for(const Classifiers& classifiers, const Rows& rows,
                                         Index wanted) const {
    return {.state = state_,
            .classifiers = classifiers,
            .candidates = {state_.pool, rows == *targets_.rows ? targets_.rows : share(rows)},
            .targets = targets_,
            .pending = pending_,
            .wanted = std::min(wanted, std::ssize(rows)),
            .seed = stream_seed(state_.seed, "pick", 0, std::ssize(pending_)),
            .dispatcher = dispatcher_};
  }

  const Acquisition& strategy_;
  const PoolState& state_;
  Dispatcher& dispatcher_;
  Fantasies fantasies_;

  RowSet targets_;
  Rows candidates_;  ///< The rows that can still be picked, in ascending order.
  Rows distinct_;  ///< The candidates that equal no pending row. It is empty until one is pending.
  Rows pending_;
  std::vector<ScoredRow> ranking_;  ///< The cached scores of best_distinct(), best first.
  /// This is set during a cold start, when the pick is the farthest row.
  std::optional<NearestDistances> distances_;
};

}  // namespace

std::vector<ScoredRow> score_all(const Acquisition& strategy, const PoolState& state,
                                 Dispatcher& dispatcher, Index wanted) {
  Chooser chooser(strategy, state, dispatcher);
  return chooser.best(chooser.candidates(), std::min(wanted, state.pool->rows()));
}

std::vector<ScoredRow> choose(const Acquisition& strategy, const PoolState& state, Index count,
                              Dispatcher& dispatcher) {
  if (count == 0) return {};
  Chooser chooser(strategy, state, dispatcher);
  std::vector<ScoredRow> batch;
  while (!chooser.candidates().empty()) {
    const Index left = count - std::ssize(batch);
    const std::vector<ScoredRow> picks = chooser.scores_once() ? chooser.best_distinct(left)
                                         : chooser.wants_shortlist(left)
                                             ? chooser.from_shortlist(left)
                                             : std::vector{chooser.next()};
    Rows rows;
    for (const ScoredRow& pick : picks) rows.push_back(batch.emplace_back(pick).row);
    if (std::ssize(batch) == count) break;
    chooser.await(rows);
  }
  return batch;
}

}  // namespace prospect
