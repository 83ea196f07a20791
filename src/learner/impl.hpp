// The inside of the public Learner: what never changes, and then its state.
#pragma once

#include "goal/goal.hpp"
#include "model/surrogate_selection.hpp"
#include "parallel/execution.hpp"
#include "space/stream_selector.hpp"

namespace prospect {

/// A member function works out everything that can fail on copies, which are cheap, and assigns to
/// the state last. So an exception changes nothing. The fit and the marginals are only caches.
class Learner::Impl {
 public:
  using Kind = ScaledProblem::Kind;

  Impl(Problem given, Options chosen, Runtime where);

  /// Returns the hyperprior for a problem of so many classes.
  [[nodiscard]] Shared<Hyperprior> hyperprior_for(Index classes) const;

  /// Fits `next` to its labels. The fit starts from its present classifiers, if it has any.
  void fit(PoolState& next, Dispatcher& dispatcher) const;

  /// Returns the state with its classifiers, which are fitted first if need be.
  const PoolState& fitted(Dispatcher& dispatcher);
  /// Returns the state with its classifiers and their marginals.
  const PoolState& predicted(Dispatcher& dispatcher);

  /// Returns `from` with these labels added. Its classifiers, if any, are not yet fitted to them.
  [[nodiscard]] PoolState with_labels(PoolState from, const std::vector<Answer>& more) const;

  /// Makes `next` the state, after its labels or its costs have changed.
  void adopt(PoolState next);

  /// Gives an answer its number, and the class of that. Throws InputError if it can have none such.
  void set_value(Answer& answer, double value) const;

  /// Return their argument in the form that is kept, or throw InputError.
  [[nodiscard]] std::vector<Answer> checked(std::span<const Answer> given) const;
  [[nodiscard]] std::vector<Query> checked(std::vector<Query> given) const;

  /// Throws InputError, before any work, if the answers to the pending queries and to a batch of
  /// `count` could not be imagined.
  void require_room_to_ask(Index count) const;

  /// Returns the request for a batch of `count`, after that check and any fitting that is due.
  AskRequest request(Index count, Dispatcher& dispatcher);

  /// Throws InputError, naming the member function, unless the space is of this kind.
  void require_kind(Kind kind, std::string_view function) const;

  Options options;
  Runtime runtime;
  Shared<Acquisition> strategy;
  Shared<Goal> goal = classification_goal();
  Shared<ScaledProblem> problem;
  /// Where answers are numbers, the second of these is the model's, and the first serves only to
  /// learn where the oracle crashes.
  Shared<Hyperprior> hyperprior;
  Shared<SurrogateHyperprior> surrogate_hyperprior;
  std::optional<Numbers> numbers;  ///< Its known values are among the answers.
  Index known = 0;                 ///< The number of answers that came with the problem.

  PoolState state;  ///< It has no classifiers while the fit is still to be done.
  std::vector<Answer> answers;
  std::vector<Query> pending;
  std::vector<Query> skipped;
  std::vector<Query> crashed;
  std::optional<StreamSelector> stream;
};

}  // namespace prospect
