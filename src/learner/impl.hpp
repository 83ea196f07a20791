// The private part of Learner: first the fields that describe the problem, and then its state.
#pragma once

#include "goal/goal.hpp"
#include "model/surrogate_selection.hpp"
#include "parallel/execution.hpp"
#include "space/stream_selector.hpp"

namespace prospect {

/// A member function does everything that can fail on copies, which are cheap, and assigns to the
/// state last, so an exception changes nothing. The fit and the marginals are computed when first
/// needed.
class Learner::Impl {
 public:
  using Kind = ScaledProblem::Kind;

  Impl(Problem given, Options chosen, Runtime where);

  /// Returns the hyperprior for a problem with this many classes.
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

  /// Sets an answer's value, and its label to the class of that value. Throws InputError if the
  /// problem has no Numbers or the value is not finite.
  void set_value(Answer& answer, double value) const;

  /// These return their argument in the space's canonical form, or throw InputError.
  [[nodiscard]] std::vector<Answer> checked(std::span<const Answer> given) const;
  [[nodiscard]] std::vector<Query> checked(std::vector<Query> given) const;

  /// Throws InputError if `count` is below 1, or if imagining answers to the pending queries and to
  /// a batch of `count` would exceed the limit on labels or the memory.
  void require_room_to_ask(Index count) const;

  /// Returns the request for a batch of `count`. It first calls require_room_to_ask(), and fits the
  /// model and any model of the crashes.
  AskRequest request(Index count, Dispatcher& dispatcher);

  /// Throws InputError, naming the member function, unless the space is of this kind.
  void require_kind(Kind kind, std::string_view function) const;

  Options options;
  Runtime runtime;
  Shared<Acquisition> strategy;
  Shared<Goal> goal = classification_goal();
  Shared<ScaledProblem> problem;
  /// The classifiers' hyperprior. Where answers are numbers, it serves only the model of the
  /// crashes.
  Shared<Hyperprior> hyperprior;
  Shared<SurrogateHyperprior> surrogate_hyperprior;  ///< It is null unless answers are numbers.
  std::optional<Numbers> numbers;  ///< Problem::numbers, with `known` moved into `answers`.
  Index known = 0;                 ///< The number of answers that came with the problem.

  PoolState state;  ///< The labelled rows and the model, which it lacks until the first fit.
  std::vector<Answer> answers;
  std::vector<Query> pending;
  std::vector<Query> skipped;
  std::vector<Query> crashed;
  std::optional<StreamSelector> stream;
};

}  // namespace prospect
