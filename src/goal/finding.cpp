#include "goal/goal.hpp"

namespace prospect {
namespace {

class Finding : public Goal {
 public:
  [[nodiscard]] double risk(const PoolState& state) const override {
    const RowSet targets = state.target_rows();
    const Vector p = state.sought_probabilities(*targets.rows, PoolState::Among::kTargets);
    return p.size() > 0 ? p.dot(state.weights_of(*targets.rows)) / static_cast<double>(p.size())
                        : 0;
  }

  [[nodiscard]] double saving(const PoolState& state, Index row,
                              Dispatcher& /*dispatcher*/) const override {
    return state.probabilities(row)[state.sought] /
           static_cast<double>(std::max<Index>(state.target_rows().size(), 1));
  }

  [[nodiscard]] bool is_informed(const PoolState& state) const override {
    return state.has_found() && distinct_classes(state.labels) > 1;
  }
};

}  // namespace

Shared<Goal> finding_goal() { return std::make_shared<Finding>(); }

}  // namespace prospect
