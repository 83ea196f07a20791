#include "space/pool.hpp"

namespace prospect {
namespace {

Rows rows_of_queries(const std::vector<Query>& queries) {
  Rows rows(queries.size());
  std::ranges::transform(queries, rows.begin(), [](const Query& query) { return query.rows[0]; });
  return rows;
}

class PoolRows : public Space {
 public:
  explicit PoolRows(Index rows) : rows_(rows) {}

  [[nodiscard]] Answer checked(Answer answer) const override {
    if (answer.query.rows.size() != 1 || !answer.query.point.empty())
      throw InputError("a query of a pool is one row; make it with Query::row()");
    require_row(answer.query.rows[0], rows_, "a query");
    return answer;
  }

  Rows place(const std::vector<Query>& queries, PoolState& /*state*/) const override {
    return rows_of_queries(queries);
  }

  [[nodiscard]] double size() const override { return static_cast<double>(rows_); }

  [[nodiscard]] std::vector<Pick> choose(const AskRequest& request) const override {
    const PoolState state = with_open_rows(request);
    return row_picks(prospect::choose(request.strategy, state, request.count, request.dispatcher),
                     state);
  }

 private:
  Index rows_;
};

}  // namespace

ScaledProblem set_up(PoolSpace pool, const SetUpRequest& request) {
  ScaledProblem problem = scale_table(std::move(pool.pool), "the pool", request);
  problem.space = std::make_shared<PoolRows>(problem.rows->rows());
  for (const auto& [row, value] : request.problem.labels)
    problem.answers.push_back({Query::row(row), value});
  return problem;
}

PoolState with_open_rows(const AskRequest& request) {
  PoolState state = request.state;
  state.pending = rows_of_queries(request.pending);
  std::ranges::copy(rows_of_queries(request.skipped), std::back_inserter(state.excluded));
  // Crashed rows count as pending, or the uncertainty around them would draw the next query there.
  if (state.surrogate && state.crashes)
    std::ranges::copy(rows_of_queries(request.crashed), std::back_inserter(state.pending));
  return state;
}

std::vector<Pick> row_picks(const std::vector<ScoredRow>& rows, const PoolState& state) {
  std::vector<Pick> picks;
  picks.reserve(rows.size());
  for (const ScoredRow& one : rows) picks.push_back(pick_of(Query::row(one.row), one, state));
  return picks;
}

}  // namespace prospect
