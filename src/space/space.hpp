// What may be asked: a row of a pool, a point of a box, a pair of items, or a passing row. A space
// turns its queries into rows of a PoolState, so the strategies only ever choose among rows. To add
// one, give Problem::space another alternative, and overload set_up() for it in a file of its own.
#pragma once

#include "prospect/learner.hpp"
#include "strategy/choose.hpp"

namespace prospect {

/// What the Learner knows when it is asked for a batch.
struct AskRequest {
  const Acquisition& strategy;
  const PoolState& state;  ///< The fitted state, with its marginals and no pending rows.
  const std::vector<Answer>& answers;
  const std::vector<Query>& pending;
  const std::vector<Query>& skipped;
  const std::vector<Query>& crashed;  ///< The skipped queries on which the oracle crashed.
  Index count;
  Dispatcher& dispatcher;
};

/// The set of possible queries. A space never changes, so copies of a Learner share it.
class Space {
 public:
  virtual ~Space() = default;

  /// Returns the answer in the canonical form that the Learner keeps. Throws InputError if its
  /// query does not belong to this space.
  [[nodiscard]] virtual Answer checked(Answer answer) const = 0;

  /// Returns the state's row for each query. In any space but a pool, the queries are first
  /// appended to the state as new rows.
  virtual Rows place(const std::vector<Query>& queries, PoolState& state) const = 0;

  /// Returns how many different queries there are, which may be infinite.
  [[nodiscard]] virtual double size() const = 0;

  /// Returns up to request.count queries.
  [[nodiscard]] virtual std::vector<Pick> choose(const AskRequest& request) const = 0;
};

/// A problem, checked and scaled.
struct ScaledProblem {
  enum class Kind { kPool, kBox, kPairs, kStream };

  Kind kind = Kind::kPool;
  Shared<Space> space{};
  SharedMatrix rows{};            ///< The pool, the sample or the items. They set the hyperprior.
  PoolState blank;                ///< The state before any label. It has no classifiers yet.
  std::vector<Answer> answers{};  ///< Problem::labels, as answers.
};

/// What set_up() needs besides the space's own part of the problem.
struct SetUpRequest {
  Problem& problem;  ///< The whole problem. set_up() moves the targets out of it.
  const ModelOptions& model;
  Dispatcher& dispatcher;
  const Notes& notes;
};

// Each of these checks and scales one kind of problem, and makes its space. They throw InputError
// if the problem or the model's options are not valid.
ScaledProblem set_up(PoolSpace pool, const SetUpRequest& request);
ScaledProblem set_up(BoxSpace box, const SetUpRequest& request);
ScaledProblem set_up(PairSpace pairs, const SetUpRequest& request);
ScaledProblem set_up(StreamSpace stream, const SetUpRequest& request);

// The rest is shared by the spaces themselves.

/// Checks and scales a space's table and the problem's targets, with the table as the pool. The
/// `logged` columns are on a log scale. `what` names the table in messages.
ScaledProblem scale_table(Features table, std::string_view what, const SetUpRequest& request,
                          const Rows& logged = {});

/// Like scale_table(), for a space whose queries are points. The pool starts empty, the labelled
/// rows of the sample become answers, and its other rows are the default targets.
ScaledProblem scale_sample(Features sample, const SetUpRequest& request, const Rows& logged = {});

/// Throws InputError unless 0 <= row < rows. `what` names the row's source in the message.
void require_row(Index row, Index rows, std::string_view what);

/// Returns a scored row of the state as the pick of `query`.
Pick pick_of(Query query, const ScoredRow& scored, const PoolState& state);

}  // namespace prospect
