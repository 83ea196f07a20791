#include "goal/goal.hpp"
#include "lookahead/value_lookahead.hpp"

namespace prospect {
namespace {

class MeasurementGoal : public Goal {
 public:
  [[nodiscard]] double risk(const PoolState& state) const override { return value_risk(state); }

  [[nodiscard]] double saving(const PoolState& state, Index row,
                              Dispatcher& dispatcher) const override {
    const ValueLookahead lookahead(state, {});
    const Index count = state.learned ? 4096 : lookahead.targets();
    return lookahead.scores({state.pool, share(Rows{row})}, count, 0.5, dispatcher).gains[0];
  }

  /// A surrogate of few answers is often sure, and wrong.
  [[nodiscard]] bool is_informed(const PoolState& state) const override {
    constexpr Index kFewestAnswers = 20;
    return std::ssize(state.labels) >= kFewestAnswers &&
           (state.goal == GoalKind::kRegress ||
            (distinct_classes(state.labels) > 1 && calls_some_positive(state)));
  }
};

}  // namespace

Shared<Goal> measurement_goal() { return std::make_shared<MeasurementGoal>(); }

}  // namespace prospect
