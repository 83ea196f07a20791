// The label loop: choose, ask, fit, checkpoint.
#pragma once

#include "campaign/history.hpp"
#include "campaign/oracle.hpp"
#include "parallel/dispatcher.hpp"

namespace prospect {

struct RunOptions {
  Index budget = 0;  ///< Labels to buy in all, those of earlier starts included.
  std::string checkpoint;
};

enum class RunEnd { kBudgetSpent, kPoolExhausted };

/// Gets the history at the start, and again each time that a label is safely on disk.
using RunObserver = std::function<void(const History&)>;

/// Resumes from the checkpoint if it exists. However often it is stopped, the history is that of an
/// uninterrupted run, and a larger budget extends it.
RunEnd run(const Inputs& inputs, const Oracle& oracle, const RunOptions& options,
           Dispatcher& dispatcher, const Notes& notes, const RunObserver& observer);

}  // namespace prospect
