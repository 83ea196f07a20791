// What a run has asked, and what it was told.
#pragma once

#include <limits>
#include <string>
#include <vector>

#include "base/basics.hpp"
#include "prospect/learner.hpp"

namespace prospect {

class Document;

struct Entry {
  enum class State { kWaiting, kLabelled, kFailed };
  static constexpr double kUnknown = std::numeric_limits<double>::quiet_NaN();

  Query query;              ///< That of a query density holds its parameters as a point.
  double score = kUnknown;  ///< The strategy's, when it chose the query.
  State state = State::kWaiting;
  std::string label{};     ///< As it was given.
  double risk = kUnknown;  ///< The mean expected cost over the unlabelled rows, after this label.
  double accuracy = kUnknown;  ///< Likewise, over those of them whose true label is known.
  double saving =
      kUnknown;  ///< The fall in risk that was expected of the label when it was asked for.
  double seconds = kUnknown;  ///< That the oracle's command took.
  std::string call{};         ///< The name of its last call, and of that call's folder.
  std::string detail{};       ///< What it printed: its answer, or why it failed.
  Index failed_calls = 0;
  Index revivals = 0;  ///< How often it was asked for again after being set aside.
};

/// The settled entries in the order of their answers, then the waiting ones in the order of
/// choosing. All of a history's queries have one shape.
using History = std::vector<Entry>;

Index count(const History& history, Entry::State state);

/// How many entries are no longer waiting.
Index settled(const History& history);

/// As the group /history.
void store_history(const History& history, Document& document);
History load_history(const Document& document);

/// How many of the entries the stored model has taken in. A label is saved before that is done.
Index learned(const Document& document, const History& history);

}  // namespace prospect
