#include "run/history.hpp"

#include <algorithm>
#include <array>
#include <string_view>

#include "store/store.hpp"

namespace prospect {
namespace {

/// In the order of Entry::State.
constexpr std::array<std::string_view, 3> kStates = {"waiting", "labelled", "failed"};

constexpr std::array<std::pair<const char*, double Entry::*>, 5> kFigures = {
    {{"history/score", &Entry::score},
     {"history/saving", &Entry::saving},
     {"history/risk", &Entry::risk},
     {"history/accuracy", &Entry::accuracy},
     {"history/seconds", &Entry::seconds}}};

constexpr std::array<std::pair<const char*, std::string Entry::*>, 3> kTexts = {
    {{"history/label", &Entry::label},
     {"history/call", &Entry::call},
     {"history/detail", &Entry::detail}}};

constexpr std::array<std::pair<const char*, Index Entry::*>, 2> kCounts = {
    {{"history/failed_calls", &Entry::failed_calls}, {"history/revivals", &Entry::revivals}}};

template <class T>
Array<T> stack(const History& history, std::vector<T> Query::*part) {
  Array<T> array{{}, std::ssize(history), history.empty() ? 0 : std::ssize(history[0].query.*part)};
  for (const Entry& entry : history) {
    const std::vector<T>& values = entry.query.*part;
    array.values.insert(array.values.end(), values.begin(), values.end());
  }
  return array;
}

template <class T>
void unstack(const Document& document, const std::string& name, History& history,
             std::vector<T> Query::*part) {
  const auto& array = document.get<Array<T>>(name);
  document.require(array.rows == std::ssize(history) && array.columns >= 0, name);
  for (Index i = 0; i < array.rows; ++i) {
    (history[i].query.*part).assign(array.row(i), array.row(i + 1));
  }
}

}  // namespace

Index count(const History& history, Entry::State state) {
  return std::ranges::count(history, state, &Entry::state);
}

Index settled(const History& history) {
  return std::ssize(history) - count(history, Entry::State::kWaiting);
}

Index learned(const Document& document, const History& history) {
  const Index taken =
      document.has("history/learned") ? document.get<Index>("history/learned") : settled(history);
  document.require(taken >= 0 && taken <= settled(history), "history/learned");
  return taken;
}

void store_history(const History& history, Document& document) {
  document.set("history/rows", stack(history, &Query::rows));
  document.set("history/parameters", stack(history, &Query::point));
  Texts states;
  for (const Entry& entry : history)
    states.emplace_back(kStates.at(static_cast<std::size_t>(entry.state)));
  document.set("history/state", states);
  for (const auto& [name, number] : kCounts) {
    Rows numbers;
    for (const Entry& entry : history) numbers.push_back(entry.*number);
    document.set(name, Array<Index>{numbers});
  }
  for (const auto& [name, text] : kTexts) {
    Texts texts;
    for (const Entry& entry : history) texts.push_back(entry.*text);
    document.set(name, texts);
  }
  for (const auto& [name, figure] : kFigures) {
    std::vector<double> values;
    for (const Entry& entry : history) values.push_back(entry.*figure);
    document.set(name, Array<double>{values});
  }
}

History load_history(const Document& document) {
  const auto& states = document.get<Texts>("history/state");

  History history(states.size());
  for (std::size_t i = 0; i < history.size(); ++i) {
    const auto* state = std::ranges::find(kStates, states[i]);
    document.require(state != kStates.end(), "history/state");
    history[i].state = static_cast<Entry::State>(state - kStates.begin());
  }
  document.require(
      std::ranges::is_partitioned(
          history, [](const Entry& entry) { return entry.state != Entry::State::kWaiting; }),
      "history/state");
  // A file may lack what only oracle commands fill in.
  for (const auto& [name, text] : kTexts) {
    if (text != &Entry::label && !document.has(name)) continue;
    const auto& texts = document.get<Texts>(name);
    document.require(texts.size() == history.size(), name);
    for (std::size_t i = 0; i < history.size(); ++i) history[i].*text = texts[i];
  }
  for (const auto& [name, number] : kCounts) {
    for (std::size_t i = 0; i < history.size() && document.has(name); ++i)
      history[i].*number = document.array<Index>(name, std::ssize(history)).values[i];
  }
  unstack(document, "history/rows", history, &Query::rows);
  unstack(document, "history/parameters", history, &Query::point);
  for (const auto& [name, figure] : kFigures) {
    if (figure == &Entry::seconds && !document.has(name)) continue;
    const auto& array = document.array<double>(name, std::ssize(history));
    for (std::size_t i = 0; i < history.size(); ++i) history[i].*figure = array.values[i];
  }
  return history;
}

}  // namespace prospect
