#include "lookahead/value_lookahead.hpp"

#include "lookahead/value_kernel.hpp"
#include "numerics/subnormals.hpp"

namespace prospect {
namespace {

/// Margins are clamped to this, where Phi(-a) does not yet underflow.
constexpr double kSurestMargin = 30;

double value_loss(const PoolState& state, double margin, double variance, double explained) {
  if (state.goal == GoalKind::kRegress) return variance * (1 - explained);
  return risk_after(margin, explained, state.costs.against_rest(1));
}

Vector unit_sum(const Vector& weights) { return weights / std::max(weights.sum(), 1e-300); }

/// Returns the factor on the margins that brings the least of them down to 2, or 1 if it is no
/// larger or the model is not learned.
double shrink_for(const PoolState& state, const Rows& targets) {
  constexpr double kDoubtfulMargin = 2;
  if (!state.learned || targets.empty()) return 1;
  const double least = state.surrogate->targets->margin(targets).cwiseAbs().minCoeff();
  return kDoubtfulMargin / std::max(least, kDoubtfulMargin);
}

}  // namespace

Vector value_losses(const PoolState& state, const ValueMarginals& marginals, const Rows& rows) {
  return Vector::NullaryExpr(std::ssize(rows), [&](Index i) {
    return value_loss(state, marginals.margin[rows[i]], marginals.variance[rows[i]], 0);
  });
}

double value_risk(const PoolState& state) {
  const RowSet targets = state.target_rows();
  return unit_sum(state.weights_of(*targets.rows))
      .dot(value_losses(state, *state.surrogate->targets, *targets.rows));
}

struct ValueLookahead::Job {
  static constexpr std::string_view kName = "scoring (numbers)";
  static constexpr Index kCandidatesEach = 32;
  Shared<Surrogate> model;
  RowSet candidates;
  std::vector<RegressionRows> targets{};  ///< The targets' projection under each component.
  Matrix precisions{};  ///< Each component's weight (down) over each target's real variance.
  PaddedMatrix<double> terms{};
  Costs costs{};
  GoalKind goal{};

  void fields(auto& archive) {
    archive(model, candidates, targets, precisions, terms, costs, goal);
  }
  [[nodiscard]] Index pairs() const { return candidates.size() * terms.cols(); }

  [[nodiscard]] Vector run(Index task) const {
    const FlushSubnormals flush;
    const std::span<const Index> rows = candidates.block(task, kCandidatesEach);
    PaddedMatrix<double> shares(std::ssize(rows), terms.cols());
    for (Index i = 0; i < model->components(); ++i) {
      const Regression& regression = model->regressions[i];
      const RegressionRows asked(regression, *candidates.table, rows);
      const PaddedMatrix<double> c = covariance_between(regression, asked, targets[i]);
      for (Index q = 0; q < shares.rows(); ++q) {
        shares.view().row(q) += c.view().row(q).cwiseAbs2().cwiseProduct(precisions.row(i)) *
                                (1 / (asked.variance[q] + regression.noise_variance()));
      }
    }
    if (goal != GoalKind::kRegress) return value_gains(shares, terms, costs);
    return shares.view() * terms.view().row(ValueTerm::kWeight).transpose();
  }
};

ValueLookahead::ValueLookahead(const PoolState& state, const Rows& pending)
    : state_(state),
      awaiting_(pending.empty()
                    ? state.surrogate->model
                    : share(state.surrogate->model->with_pending((*state.pool)(pending, kAll)))),
      targets_(state.target_rows()),
      weights_(unit_sum(state.weights_of(*targets_.rows))),
      risk_(value_risk(state)),
      shrink_(shrink_for(state, *targets_.rows)),
      tail_start_(std::max(0.7, 50 / static_cast<double>(state.labels.size() + 1))),
      weighted_losses_(Vector::NullaryExpr(targets(),
                                           [&](Index x) {
                                             return weights_[x] * loss(*state.surrogate->targets,
                                                                       (*targets_.rows)[x], 0);
                                           })),
      sampler_(weighted_losses_) {}

double ValueLookahead::tempered(double margin) const {
  return state_.learned ? tail_start_ * std::asinh(shrink_ * margin / tail_start_) : margin;
}

double ValueLookahead::loss(const ValueMarginals& marginals, Index row, double explained) const {
  return value_loss(state_, tempered(marginals.margin[row]), marginals.variance[row], explained);
}

Vector ValueLookahead::doubts(const Rows& rows) const {
  return Vector::NullaryExpr(std::ssize(rows), [&](Index i) {
    return std::sqrt(loss(*state_.surrogate->pool, rows[i], 0));
  });
}

ValueLookahead::Scores ValueLookahead::scores(const RowSet& candidates, Index count, double offset,
                                              Dispatcher& dispatcher) const {
  constexpr Index kTargetsEach = 2048;
  const FlushSubnormals flush;
  const Surrogate& real = *state_.surrogate->model;
  const ValueMarginals& at = *state_.surrogate->targets;
  const auto [positions, multiples] = sampler_.draw(count, offset);
  Vector gains = Vector::Zero(candidates.size());
  double before = 0;
  double after = 0;
  for (Index first = 0; first < multiples.size(); first += kTargetsEach) {
    const Index size = std::min(kTargetsEach, multiples.size() - first);
    const RowSet some =
        targets_.subset({positions.begin() + first, positions.begin() + first + size});
    Job job{awaiting_,
            candidates,
            {},
            Matrix(real.components(), size),
            {ValueTerm::kTerms, size},
            state_.costs.against_rest(1),
            state_.goal};
    auto explained = job.terms.view().row(ValueTerm::kExplained);
    for (Index i = 0; i < real.components(); ++i) {
      const Vector left = real.variances(
          i, job.targets.emplace_back(awaiting_->regressions[i], *some.table, *some.rows));
      const Vector now = awaiting_.get() == &real
                             ? left
                             : real.variances(i, {real.regressions[i], *some.table, *some.rows});
      job.precisions.row(i) = real.priors[i].weight * now.cwiseInverse();
      explained += job.precisions.row(i).cwiseProduct((now - left).cwiseMax(0).transpose());
    }
    for (Index x = 0; x < size; ++x) {
      const Index row = (*some.rows)[x];
      const double weight = weights_[positions[first + x]] * multiples[first + x];
      job.terms[ValueTerm::kMargin][x] =
          std::clamp(tempered(at.margin[row]), -kSurestMargin, kSurestMargin);
      job.terms[ValueTerm::kRisk][x] = loss(at, row, explained[x]);
      job.terms[ValueTerm::kWeight][x] =
          weight * (state_.goal == GoalKind::kRegress ? at.variance[row] : 1);
      before += weight * loss(at, row, 0);
      after += weight * job.terms[ValueTerm::kRisk][x];
    }
    dispatcher.each(std::move(job), divide_up(candidates.size(), Job::kCandidatesEach),
                    [&](Index task, const Vector& part) {
                      gains.segment(task * Job::kCandidatesEach, part.size()) += part;
                    });
  }
  // As a ratio, the estimate is more precise, and never exceeds the risk. The floor on the risk
  // keeps the candidates' order where the risk underflows.
  if (!(before > 0)) return {gains, risk_};
  return {gains / before * std::max(risk_, 1e-280), risk_ * after / before};
}

}  // namespace prospect
