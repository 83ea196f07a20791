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
  std::string label{};  ///< The text that Experiment::understand() returned.
  /// The mean expected cost over the targets, after this label.
  double risk = kUnknown;
  /// In a replay, the accuracy after this label on the labels that are still hidden. In a run on
  /// pairs it is the rank correlation with the true utilities.
  double accuracy = kUnknown;
  /// The fall in risk that was expected of the label when it was asked for.
  double saving = kUnknown;
  double seconds = kUnknown;  ///< The time that the oracle's command took.
  std::string call{};         ///< The name of its last call, and of that call's folder.
  std::string detail{};       ///< That call's answer as printed, or why it failed.
  Index failed_calls = 0;     ///< It is 0 for a skipped query, though its state is kFailed too.
  Index revivals = 0;         ///< How often it was asked again after being set aside.
  Index crashed = 0;          ///< It is 1 if the label stands for a crash, and no call gave it.
  double value = kUnknown;    ///< The numeric answer, if the model learns from numbers.
  /// The members of the model's Share, after this label.
  double share = kUnknown;
  double share_low = kUnknown;
  double share_high = kUnknown;
  double sample_error = kUnknown;
  /// In a search, the number of positives bought so far, and the recall that is established.
  double found = kUnknown;
  double recall = kUnknown;
  Index audit = 0;            ///< It is 1 if the row was drawn for the audit, and is never fitted.
  double audited = kUnknown;  ///< For an audit's row, the audit's size with that row.
  /// The model's measured cost and its interval, if the audit was evaluated after this label.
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

/// Returns how many of the entries the stored model has taken in. That may be fewer than are
/// settled, because a label is saved before it is learned.
Index learned(const Document& document, const History& history);

}  // namespace prospect
