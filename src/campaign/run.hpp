// The label loop: choose, ask, fit, checkpoint.
#pragma once

#include "campaign/oracle.hpp"
#include "campaign/stopping.hpp"
#include "parallel/dispatcher.hpp"

namespace prospect {

struct RunOptions {
  Index budget = 0;  ///< Labels to buy in all, those of earlier starts included.
  std::string checkpoint;
  /// They wait until both classes are seen: before that, the model's confidence means nothing.
  StoppingRules stopping;
};

struct RunSummary {
  enum class End { kBudgetSpent, kPoolExhausted, kNotWorthALabel, kRiskReached, kQuit };

  End end;
  History history;
};

/// Gets the history at the start, and again each time that an answer is safely on disk.
using RunObserver = std::function<void(const History&)>;

/// Resumes from the checkpoint if it exists. However often it is stopped, the history is that of an
/// uninterrupted run, and a larger budget extends it.
RunSummary run(const Inputs& inputs, const Oracle& oracle, const RunOptions& options,
               Dispatcher& dispatcher, const Notes& notes, const RunObserver& observer);

}  // namespace prospect
