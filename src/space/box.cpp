// The space of a box, in which a query may be any point within the bounds. Each query is chosen as
// a row would be, from a small pool that is made for the purpose: Sobol points, some targets, and
// then the best of those after gradient ascent. When many points are pending or wanted at once,
// they share one larger pool and skip the ascent, unless nothing is pending yet. A point is never
// proposed twice, so a box of integers can be used up.
#include "base/random.hpp"
#include "lookahead/doubt.hpp"
#include "lookahead/value_lookahead.hpp"
#include "model/features.hpp"
#include "space/bounds.hpp"
#include "space/points.hpp"
#include "strategy/climb.hpp"
#include "strategy/cold_start.hpp"

namespace prospect {
namespace {

constexpr Index kSobolStarts = 192;
constexpr Index kTargetStarts = 64;
constexpr Index kClimbs = 6;
/// The most pending and wanted points for which picks still climb. Each climb imagines the answers
/// to all pending points anew.
constexpr Index kMostOpenForClimbs = 8;

/// A copy of a state, with some points appended as its only candidates. Points that the state has
/// already are left out.
class Candidates {
 public:
  Candidates(PoolState state, const Matrix& points, Dispatcher& dispatcher)
      : first_(state.pool->rows()), state_(std::move(state)) {
    const Matrix rows = state_.scaling->apply(points);
    state_.excluded = consecutive(first_);
    Rows fresh = consecutive(points.rows());
    std::erase_if(fresh, [&](Index i) {
      const auto same = [&](Index row) { return state_.pool->row(row) == rows.row(i); };
      return std::ranges::any_of(state_.excluded, same);
    });
    points_ = points(fresh, kAll);
    state_.append(rows(fresh, kAll));
    state_.predict(dispatcher);
  }

  [[nodiscard]] bool empty() const { return points_.rows() == 0; }
  [[nodiscard]] const PoolState& state() const { return state_; }

  /// Returns a candidate's point in the user's units.
  [[nodiscard]] Vector point(Index row) const { return points_.row(row - first_); }

 private:
  Index first_;
  PoolState state_;
  Matrix points_;
};

/// Returns whether a search for positives has no candidate with p >= 1/2, and so should refine the
/// best ones. Otherwise it keeps to the starting points, because refinement would lead to the
/// neighbour of a known positive, which is no new find.
bool finds_nothing_likely(const Acquisition& strategy, const PoolState& state) {
  return strategy.traits().finds && state.pending.empty() && !seeks_second_class(strategy, state) &&
         state.sought_probabilities(state.candidate_rows(), PoolState::Among::kPool).maxCoeff() <
             0.5;
}

class BoxPoints : public PointSpace {
 public:
  /// `excluded` holds the scaled points that cannot be labelled.
  BoxPoints(Bounds bounds, Matrix excluded)
      : PointSpace(bounds.size()), bounds_(std::move(bounds)), excluded_(std::move(excluded)) {}

  [[nodiscard]] double size() const override { return bounds_.count(); }

  // A point that was given up on counts as pending for good, or its neighbour would be asked next.
  [[nodiscard]] std::vector<Pick> choose(const AskRequest& request) const override {
    const auto& [strategy, now, answers, pending, skipped, crashed, count, dispatcher] = request;
    const bool climbs = strategy.traits().smooth && !seeks_second_class(strategy, now);
    PoolState state = now;
    state.append(excluded_);
    place(skipped, state);
    place(pending, state);

    std::vector<Pick> batch;
    while (std::ssize(batch) < count) {
      state.pending = consecutive(state.pool->rows() - now.pool->rows(), now.pool->rows());
      const Index left = count - std::ssize(batch);
      const bool pooled =
          !state.pending.empty() && std::ssize(state.pending) + left > kMostOpenForClimbs;
      Candidates candidates(state, starting_points(state, pooled ? 4 + left / 16 : 1), dispatcher);
      if (candidates.empty() && std::isfinite(size())) {
        // The few points that are left can all be missed by a sample, but not by counting.
        candidates = {state, bounds_.lattice(state.pool->rows() + kSobolStarts), dispatcher};
      }
      if (candidates.empty()) break;
      if ((climbs || finds_nothing_likely(strategy, candidates.state())) && !pooled &&
          !fills_space(strategy, state, std::ssize(state.pending)))
        candidates = {state, refined(candidates, request), dispatcher};

      const PoolState& among = candidates.state();
      Rows rows;
      for (const ScoredRow& best :
           prospect::choose(strategy, among, pooled ? left : 1, dispatcher)) {
        const auto same = [&](Index row) {
          return among.pool->row(row) == among.pool->row(best.row);
        };
        if (std::ranges::any_of(rows, same)) break;  // The candidates are used up.
        const Vector point = candidates.point(best.row);
        batch.push_back(pick_of(Query::at({point.begin(), point.end()}), best, among));
        rows.push_back(best.row);
      }
      state.append((*among.pool)(rows, kAll));
    }
    return batch;
  }

 private:
  /// Returns the first candidates, in the user's units: `times` the usual number of Sobol points
  /// and of targets.
  [[nodiscard]] Matrix starting_points(const PoolState& state, Index times) const {
    const std::uint64_t seed = stream_seed(state.seed, "starts", 0, std::ssize(state.pending));
    const MappedMatrix& targets = *state.targets;
    Rows some = Rng(seed).sample(targets.rows(), std::min(times * kTargetStarts, targets.rows()));
    const bool finds = state.goal == GoalKind::kFind;
    // Where positives are rare, a uniform sample holds few doubtful or likely targets, so favour
    // those.
    if ((state.surrogate || finds) && !state.labels.empty()) {
      const Rows all = consecutive(targets.rows());
      const Vector losses = (finds ? state.sought_probabilities(all, PoolState::Among::kTargets)
                                   : value_losses(state, *state.surrogate->targets, all))
                                .cwiseProduct(state.weights_of(all))
                                .cwiseSqrt();
      some = doubtful_rows(span_of(losses), all, targets.rows(), 2 * std::ssize(some), seed);
    }
    Matrix points(times * kSobolStarts + std::ssize(some), targets.cols());
    points << bounds_.sample(times * kSobolStarts, seed),
        bounds_.confine(state.scaling->undo(targets(some, kAll)));
    return points;
  }

  /// Returns random points around each of the rows `starts`, at shrinking distances. They stand in
  /// for a climb where the score has no gradient.
  static Matrix perturbed(const PoolState& state, const Rows& starts, const Matrix& corners) {
    constexpr Index kEach = 32;
    Rng rng(stream_seed(state.seed, "around", 0, std::ssize(state.pending)));
    Matrix points(kEach * std::ssize(starts), corners.cols());
    for (Index i = 0; i < points.rows(); ++i) {
      const double width = 0.1 * std::exp2(-4.0 * static_cast<double>(i % kEach) / kEach);
      for (Index j = 0; j < points.cols(); ++j) {
        points(i, j) = (*state.pool)(starts[i / kEach], j) +
                       width * (corners(1, j) - corners(0, j)) * rng.normal();
      }
    }
    return points;
  }

  /// Returns points near the best candidates, found by climb() or perturbed(), and the very best
  /// candidate itself. They are in the user's units.
  [[nodiscard]] Matrix refined(const Candidates& candidates, const AskRequest& request) const {
    const PoolState& state = candidates.state();
    Rows starts;
    for (const ScoredRow& one : score_all(request.strategy, state, request.dispatcher, kClimbs))
      starts.push_back(one.row);
    const Matrix corners = state.scaling->apply(bounds_.corners());
    const Box box{{corners.row(0).begin(), corners.row(0).end()},
                  {corners.row(1).begin(), corners.row(1).end()}};
    const Matrix ends = state.classifiers.empty() || !request.strategy.traits().smooth
                            ? perturbed(state, starts, corners)
                            : climb(request.strategy, state, starts, box, request.dispatcher);
    Matrix points(ends.rows() + 1, corners.cols());
    points << bounds_.confine(state.scaling->undo(ends)), candidates.point(starts[0]).transpose();
    return points;
  }

  Bounds bounds_;
  Matrix excluded_;
};

}  // namespace

ScaledProblem set_up(BoxSpace box, const SetUpRequest& request) {
  Bounds bounds{std::move(box.bounds)};
  if (bounds.size() == 0)
    throw InputError("the box has no bounds; give an interval for each parameter");
  for (const Interval& side : bounds.sides) validate(side);
  Problem& given = request.problem;
  if (box.draws < 0) throw InputError("the box's draws must not be negative");
  if (box.draws == 0 && box.sample.values.empty()) box.draws = BoxSpace::kDraws;
  if (given.numbers && given.targets.values.empty() && box.draws > 0) {
    Bounds::WeightedPoints drawn = bounds.importance_sample(box.draws);
    given.targets = given_away(std::move(drawn.points));
    given.weights = std::move(drawn.weights);
  }
  if (box.sample.values.empty()) box.sample = given_away(bounds.typical_points());
  require_plain_parameters(request.model, checked(box.sample, "the sample", bounds.size()));
  ScaledProblem problem = scale_sample(std::move(box.sample), request, bounds.logged());
  problem.kind = ScaledProblem::Kind::kBox;
  problem.space = std::make_shared<BoxPoints>(std::move(bounds),
                                              (*problem.rows)(request.problem.excluded, kAll));
  return problem;
}

}  // namespace prospect
