// The label loop chooses, asks, records and learns. It serves every experiment and every oracle.
#pragma once

#include "parallel/meter.hpp"
#include "run/experiment.hpp"
#include "run/stopping.hpp"

namespace prospect {

struct RunOptions {
  Index budget = 0;        ///< The run buys this many labels in all, over all its starts.
  std::string checkpoint;  ///< If it is empty, nothing is kept.
  std::string calls;       ///< The folder of the oracle's calls, for messages only.
  StoppingRules stopping;
  Index batch = 1;  ///< The size of the batches that the experiment chooses.
  /// A failed call is repeated this often before its query is set aside.
  Index retries = 2;
  /// If this is set, most retries are left out once they have proved useless: a query has failed
  /// them all, and no retry has ever brought an answer.
  bool retries_adapt = false;
  /// If this is set, a query whose calls fail gets this label, once the oracle has ever answered.
  std::optional<std::string> crash_label{};
  /// Once this many queries in a row are set aside, the oracle is taken to be broken.
  Index most_failures = 5;
  bool retry_failed = false;  ///< If set, queries whose calls failed earlier are asked again.
  int ranks = 1;              ///< It is only recorded in the checkpoint.
  /// The clock, in seconds, that spaces the saves of free answers. Tests replace it.
  std::function<double()> clock = wall_seconds;
};

/// A RunSummary says why one start of a run ended, and what the run has bought.
struct RunSummary {
  enum class End {
    kBudgetSpent,
    kExhausted,
    kNotWorthALabel,
    kRiskReached,
    kShareKnown,
    kRecallReached,
    kCostEstablished,
    kQuit,
    kSignalled,
    kOutOfTime,
    kOracleBroken,
    kDiskFull,
  };

  End end;
  History history;  ///< It holds the entries that were learned and saved.
};

/// An observer gets the learned entries at the start, and again whenever they are safely on disk.
using RunObserver = std::function<void(const History&)>;

/// Runs the loop, and resumes from the checkpoint if that exists. While calls run one at a time,
/// the history is that of an uninterrupted run however often it is stopped, and a larger budget
/// extends it.
RunSummary run(Experiment& experiment, Oracle& oracle, const RunOptions& options,
               const Notes& notes, const RunObserver& observer);

}  // namespace prospect
