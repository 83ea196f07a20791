#include "run/stopping.hpp"

namespace prospect {
namespace {

/// Returns whether the model has learned at least `count` labels, and the last `count` all pass.
template <class Test>
bool last_labels_all(const History& history, Index count, Test test) {
  for (auto entry = history.rbegin(); entry != history.rend() && count > 0; ++entry) {
    if (!entry->teaches()) continue;
    if (!test(*entry)) return false;
    --count;
  }
  return count == 0;
}

}  // namespace

bool StoppingRules::not_worth(const History& history, double next_saving, Index targets) const {
  if (!label_cost) return false;
  const double least = *label_cost / population.value_or(static_cast<double>(targets));
  return next_saving < least && last_labels_all(history, patience - 1, [&](const Entry& entry) {
           return entry.saving < least;
         });
}

bool StoppingRules::risk_reached(const History& history) const {
  return target_risk && last_labels_all(history, patience, [&](const Entry& entry) {
           return entry.risk <= *target_risk;
         });
}

bool StoppingRules::recall_reached(const History& history) const {
  const Entry* last = target_recall ? latest_with(history, &Entry::recall) : nullptr;
  return last != nullptr && last->recall >= *target_recall;
}

bool StoppingRules::cost_established(const History& history) const {
  const Entry* last = target_cost ? latest_with(history, &Entry::cost_high) : nullptr;
  return last != nullptr && last->cost_high <= *target_cost;
}

bool StoppingRules::share_known(const History& history) const {
  return target_share_error && last_labels_all(history, patience, [&](const Entry& entry) {
           return entry.share > 0 &&
                  std::max(entry.share_high - entry.share, entry.share - entry.share_low) <=
                      *target_share_error * entry.share;
         });
}

}  // namespace prospect
