// A run's history records what it has asked, and what it was told.
#pragma once

#include <limits>
#include <string>
#include <vector>

#include "base/basics.hpp"
#include "prospect/learner.hpp"

namespace prospect {

class Document;

/// An Entry is one query and all that became of it.
struct Entry {
  enum class State { kWaiting, kLabelled, kFailed };
  static constexpr double kUnknown = std::numeric_limits<double>::quiet_NaN();

  Query query;              ///< A query density's parameters are held as a point.
  double score = kUnknown;  ///< The strategy gave the query this score when it chose it.
  State state = State::kWaiting;
  std::string label{};  ///< This is the text that Experiment::understand() returned.
  /// This is the mean expected cost over the targets, after this label.
  double risk = kUnknown;
  /// In a replay, this is the accuracy on the labels that are still hidden, after this label.
  double accuracy = kUnknown;
  /// This is the fall in risk that was expected of the label when it was asked for.
  double saving = kUnknown;
  double seconds = kUnknown;  ///< The oracle's command took this long.
  std::string call{};         ///< This names its last call, and that call's folder.
  std::string detail{};       ///< This is that call's answer as printed, or why it failed.
  Index failed_calls = 0;
  Index revivals = 0;       ///< It was asked again this often after being set aside.
  Index crashed = 0;        ///< It is 1 if the label stands for a crash, and no call gave it.
  double value = kUnknown;  ///< This is the answer, if the model learns from its number.
  /// These are the members of the model's Share, after this label.
  double share = kUnknown;
  double share_low = kUnknown;
  double share_high = kUnknown;
  double sample_error = kUnknown;
  /// In a search, these are the positives bought so far, and the recall that is established.
  double found = kUnknown;
  double recall = kUnknown;
  Index audit = 0;            ///< It is 1 if the row was drawn for the audit, and is never fitted.
  double audited = kUnknown;  ///< Such an entry has the size of the audit with it.
  /// If the audit was looked at then, these are the model's measured cost and its interval.
  double cost = kUnknown;
  double cost_low = kUnknown;
  double cost_high = kUnknown;

  /// Returns the entry as it was when it was chosen.
  [[nodiscard]] Entry unanswered() const {
    return {.query = query, .score = score, .audit = audit};
  }

  /// Returns whether the model is to learn from it.
  [[nodiscard]] bool teaches() const { return state == State::kLabelled && audit == 0; }
};

/// A History holds the settled entries in the order of their answers, then the waiting ones in the
/// order of choosing. All of a history's queries have one shape.
using History = std::vector<Entry>;

Index count(const History& history, Entry::State state);

/// Returns the last entry in which this figure is known, or null.
const Entry* latest_with(const History& history, double Entry::*figure);

/// Returns how many entries are no longer waiting.
Index settled(const History& history);

/// These write and read the group /history. Loading throws InputError if it is not sound.
void store_history(const History& history, Document& document);
History load_history(const Document& document);

/// Returns how many of the entries the stored model has taken in. A label is saved before that is
/// done.
Index learned(const Document& document, const History& history);

}  // namespace prospect
