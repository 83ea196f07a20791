#include "space/space.hpp"

#include <fmt/format.h>

#include "model/features.hpp"

namespace prospect {
namespace {

/// Returns the weights scaled to a mean of 1. Throws InputError unless there is a valid one for
/// each of `rows` rows.
Shared<Vector> checked_weights(std::span<const double> given, Index rows) {
  const Eigen::Map<const Vector> weights(given.data(), std::ssize(given));
  if (weights.size() != rows)
    throw InputError(
        fmt::format("there are {} weights for {} rows; give one for each", weights.size(), rows));
  if (!weights.allFinite() || weights.minCoeff() < 0 || weights.maxCoeff() == 0)
    throw InputError("the weights must be finite numbers from 0 up, and not all 0");
  const Vector scaled = weights / weights.maxCoeff();
  return share(Vector(scaled / scaled.mean()));
}

}  // namespace

void require_row(Index row, Index rows, std::string_view what) {
  if (row >= 0 && row < rows) return;
  throw InputError(fmt::format("{} is of row {}; the rows are 0 to {}", what, row, rows - 1));
}

ScaledProblem scale_table(Features table, std::string_view what, const SetUpRequest& request,
                          const Rows& logged) {
  Problem& problem = request.problem;
  const auto values = checked(table, what);
  if (values.rows() == 0) throw InputError(fmt::format("{} is empty; it needs whole rows", what));
  request.model.validate(values.cols());
  for (const Label& label : problem.labels) require_row(label.row, values.rows(), "a label");
  for (const Index row : problem.excluded) require_row(row, values.rows(), "an exclusion");

  const Shared<Scaling> scaling = share(Scaling::of(values, request.model, logged));
  const SharedMatrix rows = scaled(std::move(table), *scaling, request.dispatcher);
  ScaledProblem scaled_problem{
      .rows = rows, .blank = {.pool = rows, .scaling = scaling, .excluded = problem.excluded}};
  if (!problem.targets.values.empty()) {
    checked(problem.targets, "the table of targets", values.cols());
    if (settle_kernel(request.model, *rows) == Kernel::kTanimoto)
      require_bits(problem.targets, *scaling);
    scaled_problem.blank.targets = scaled(std::move(problem.targets), *scaling, request.dispatcher);
  }
  const Index weighted =
      (scaled_problem.blank.targets ? scaled_problem.blank.targets : rows)->rows();
  if (!problem.weights.empty())
    scaled_problem.blank.weights = checked_weights(problem.weights, weighted);
  return scaled_problem;
}

ScaledProblem scale_sample(Features sample, const SetUpRequest& request, const Rows& logged) {
  const std::vector<Label>& labels = request.problem.labels;
  std::vector<Answer> answers;
  for (const auto& [row, value] : labels) {
    require_row(row, sample.rows(), "a label");
    const auto point = sample.values.subspan(row * sample.columns, sample.columns);
    answers.push_back({Query::at({point.begin(), point.end()}), value});
  }
  ScaledProblem problem = scale_table(std::move(sample), "the sample", request, logged);
  problem.answers = std::move(answers);
  const MappedMatrix& rows = *problem.rows;
  PoolState& blank = problem.blank;
  blank.pool = freeze(Matrix(0, rows.cols()));
  blank.excluded.clear();
  if (blank.targets) return problem;
  const Rows unlabelled = without(consecutive(rows.rows()), rows_of(labels));
  blank.targets = unlabelled.empty() ? problem.rows : freeze(rows(unlabelled, kAll));
  if (blank.weights && !unlabelled.empty())
    blank.weights = checked_weights(span_of(blank.weights_of(unlabelled)), std::ssize(unlabelled));
  return problem;
}

Pick pick_of(Query query, const ScoredRow& scored, const PoolState& state) {
  const Vector p = state.probabilities(scored.row);
  Pick pick{std::move(query),
            scored.score,
            shown_probability(p, state.costs),
            {p.begin(), p.end()},
            scored.risk};
  if (state.surrogate) {
    pick.value = state.surrogate->pool->value[scored.row];
    pick.value_sd = std::sqrt(state.surrogate->pool->variance[scored.row]);
  }
  return pick;
}

}  // namespace prospect
