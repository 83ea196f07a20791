#include "learner/impl.hpp"

namespace prospect {
namespace {

/// Returns whether the record is of these answers, and of rows that suit the blank state.
bool agrees(const FitRecord& fit, const std::vector<Answer>& answers, const PoolState& blank) {
  const Index rows = blank.pool->rows();  // It is 0 where queries are points or pairs.
  const auto same = [&](const Label& label, const Answer& answer) {
    return label.value == answer.label && label.row >= 0 &&
           (rows > 0 ? answer.query == Query::row(label.row) && label.row < rows
                     : label.row < fit.points->rows());
  };
  return (rows > 0 || (fit.points && fit.points->cols() == blank.pool->cols())) &&
         std::ranges::equal(fit.labels, answers, same);
}

/// Returns whether the record has mixtures for this state's classes and rows.
bool has_mixtures_for(const FitRecord& fit, const PoolState& state) {
  return fit.mixtures.size() == positives_of(state.costs.classes()).size() &&
         fit.mixtures[0][0].prior.covariance.width() == state.pool->cols();
}

}  // namespace

Snapshot Learner::snapshot() const {
  Execution execution(impl_->runtime);
  const PoolState& state = impl_->fitted(execution.dispatcher());
  FitRecord fit{.labels = state.labels, .scaling = state.scaling};
  fit.record(state.mixtures());
  if (impl_->problem->kind != Impl::Kind::kPool) fit.points = state.pool;
  if (impl_->stream) fit.stream = impl_->stream->position();
  return {impl_->answers, impl_->pending, impl_->skipped, share(std::move(fit))};
}

void Learner::restore(Snapshot snapshot) {
  const Execution execution(impl_->runtime);
  const FitRecord* fit = snapshot.fit.get();
  Impl next = *impl_;
  next.pending = next.checked(std::move(snapshot.pending));
  next.skipped = next.checked(std::move(snapshot.skipped));

  PoolState state = next.problem->blank;
  state.costs = next.state.costs;
  if (fit != nullptr && agrees(*fit, snapshot.answers, state)) {
    // A checkpoint keeps points only as the model sees them, so their queries may be empty.
    for (const Answer& answer : snapshot.answers) state.costs.require_class(answer.label);
    next.answers = std::move(snapshot.answers);
    state.labels = fit->labels;
    if (next.problem->kind != Impl::Kind::kPool) state.pool = fit->points;
    if (fit->scaling) state.scaling = fit->scaling;
    if (has_mixtures_for(*fit, state)) {
      state.classifiers =
          classifiers_of(fit->rebuild(Examples::of(*state.pool, state.labels)), state.costs);
    }
  } else {
    next.answers = next.checked(snapshot.answers);
    state = next.with_labels(std::move(state), next.answers);
  }
  if (next.stream) {
    if (fit != nullptr && fit->stream) next.stream->restore(*fit->stream);
    next.stream->set_targets(state);
  }
  next.adopt(std::move(state));
  *impl_ = std::move(next);
}

}  // namespace prospect
