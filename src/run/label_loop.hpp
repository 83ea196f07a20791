// The label loop: choose, ask, record, learn. It serves every experiment and every oracle.
#pragma once

#include "run/experiment.hpp"
#include "run/stopping.hpp"

namespace prospect {

struct RunOptions {
  Index budget = 0;        ///< Labels to buy in all, those of earlier starts included.
  std::string checkpoint;  ///< If empty, nothing is kept.
  std::string calls;       ///< The folder of the oracle's calls, for messages.
  StoppingRules stopping;
  Index batch = 1;
  Index retries = 2;  ///< Of a failed call, before its query is set aside.
  Index most_failures =
      5;  ///< Queries set aside in a row, before the oracle is taken to be broken.
  bool retry_failed = false;  ///< Ask again for what earlier starts set aside.
  int ranks = 1;              ///< Only recorded.
};

struct RunSummary {
  enum class End {
    kBudgetSpent,
    kExhausted,
    kNotWorthALabel,
    kRiskReached,
    kQuit,
    kSignalled,
    kOutOfTime,
    kOracleBroken,
    kDiskFull,
  };

  End end;
  History history;  ///< The entries that were learned from.
};

/// Gets those entries at the start, and again each time that they are safely on disk.
using RunObserver = std::function<void(const History&)>;

/// Resumes from the checkpoint if it exists. While calls run one at a time, the history is that of
/// an uninterrupted run however often it is stopped, and a larger budget extends it.
RunSummary run(Experiment& experiment, Oracle& oracle, const RunOptions& options,
               const Notes& notes, const RunObserver& observer);

}  // namespace prospect
