#include "run/history.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>

#include "store/store.hpp"

namespace prospect {
namespace {

/// The names that files give the states, in the order of Entry::State.
constexpr std::array<std::string_view, 3> kStates = {"waiting", "labelled", "failed"};

/// Calls visit(field, member, required) for each list that holds one plain member of the entries.
/// A file may lack those that only oracle commands fill in.
void each_list(auto visit) {
  visit(layout::history::kLabel, &Entry::label, true);
  visit(layout::history::kScore, &Entry::score, true);
  visit(layout::history::kSaving, &Entry::saving, true);
  visit(layout::history::kRisk, &Entry::risk, true);
  visit(layout::history::kAccuracy, &Entry::accuracy, true);
  visit(layout::history::kSeconds, &Entry::seconds, false);
  visit(layout::history::kCall, &Entry::call, false);
  visit(layout::history::kDetail, &Entry::detail, false);
  visit(layout::history::kFailedCalls, &Entry::failed_calls, false);
  visit(layout::history::kRevivals, &Entry::revivals, false);
}

/// Calls visit(field, member) for each list that is written only if some entry has such a figure.
void each_optional_list(auto visit) {
  visit(layout::history::kCrashed, &Entry::crashed);
  visit(layout::history::kValue, &Entry::value);
  visit(layout::history::kShare, &Entry::share);
  visit(layout::history::kShareLow, &Entry::share_low);
  visit(layout::history::kShareHigh, &Entry::share_high);
  visit(layout::history::kSampleError, &Entry::sample_error);
  visit(layout::history::kFound, &Entry::found);
  visit(layout::history::kRecall, &Entry::recall);
  visit(layout::history::kAudit, &Entry::audit);
  visit(layout::history::kAudited, &Entry::audited);
  visit(layout::history::kCost, &Entry::cost);
  visit(layout::history::kCostLow, &Entry::cost_low);
  visit(layout::history::kCostHigh, &Entry::cost_high);
}

bool is_set(double figure) { return !std::isnan(figure); }
bool is_set(Index flag) { return flag != 0; }

/// Returns a matrix with that part of each entry's query as a row.
template <class T>
Array<T> stack(const History& history, std::vector<T> Query::*part) {
  Array<T> array{{}, std::ssize(history), history.empty() ? 0 : std::ssize(history[0].query.*part)};
  for (const Entry& entry : history) {
    const std::vector<T>& values = entry.query.*part;
    array.values.insert(array.values.end(), values.begin(), values.end());
  }
  return array;
}

/// Reads a matrix that stack() made back into the entries' queries.
template <class T>
void unstack(const Document& document, const Field<Array<T>>& field, History& history,
             std::vector<T> Query::*part) {
  const auto& array = document.get(field);
  document.require(array.rows == std::ssize(history) && array.columns >= 0, field);
  for (Index i = 0; i < array.rows; ++i) {
    (history[i].query.*part).assign(array.row(i), array.row(i + 1));
  }
}

}  // namespace

Index count(const History& history, Entry::State state) {
  return std::ranges::count(history, state, &Entry::state);
}

const Entry* latest_with(const History& history, double Entry::*figure) {
  const auto found = std::find_if(history.rbegin(), history.rend(),
                                  [&](const Entry& entry) { return is_set(entry.*figure); });
  return found == history.rend() ? nullptr : &*found;
}

Index settled(const History& history) {
  return std::ssize(history) - count(history, Entry::State::kWaiting);
}

Index learned(const Document& document, const History& history) {
  const Index taken = document.get_or(layout::history::kLearned, settled(history));
  document.require(taken >= 0 && taken <= settled(history), layout::history::kLearned);
  return taken;
}

void store_history(const History& history, Document& document) {
  document.set(layout::history::kRows, stack(history, &Query::rows));
  document.set(layout::history::kParameters, stack(history, &Query::point));
  Texts states;
  for (const Entry& entry : history)
    states.emplace_back(kStates.at(static_cast<std::size_t>(entry.state)));
  document.set(layout::history::kState, states);
  const auto store = [&]<class T>(const auto& field, T Entry::*member, bool /*required*/) {
    std::vector<T> values;
    for (const Entry& entry : history) values.push_back(entry.*member);
    document.set(field, {values});
  };
  each_list(store);
  each_optional_list([&](const auto& field, auto member) {
    if (std::ranges::any_of(history, [&](const Entry& entry) { return is_set(entry.*member); }))
      store(field, member, false);
  });
}

History load_history(const Document& document) {
  const auto& states = document.get(layout::history::kState);

  History history(states.size());
  for (std::size_t i = 0; i < history.size(); ++i) {
    const auto* state = std::ranges::find(kStates, states[i]);
    document.require(state != kStates.end(), layout::history::kState);
    history[i].state = static_cast<Entry::State>(state - kStates.begin());
  }
  document.require(
      std::ranges::is_partitioned(
          history, [](const Entry& entry) { return entry.state != Entry::State::kWaiting; }),
      layout::history::kState);
  const auto load = [&](const auto& field, auto member, bool required) {
    if (!required && !document.has(field)) return;
    const auto& values = document.list(field, std::ssize(history));
    for (std::size_t i = 0; i < history.size(); ++i) history[i].*member = values[i];
  };
  each_list(load);
  each_optional_list([&](const auto& field, auto member) { load(field, member, false); });
  unstack(document, layout::history::kRows, history, &Query::rows);
  unstack(document, layout::history::kParameters, history, &Query::point);
  return history;
}

}  // namespace prospect
