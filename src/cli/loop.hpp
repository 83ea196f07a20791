// Runs the label loop for a command, prints its history, and says why it ended.
#pragma once

#include "cli/command.hpp"
#include "cli/output.hpp"
#include "run/label_loop.hpp"

namespace prospect {

/// An EntryWriter writes the cells of a line of the history, after `step`.
using EntryWriter = std::function<void(const Entry& entry, CsvWriter& csv)>;

/// Runs the loop and prints the history, whose header the caller has written. Each line is printed
/// once it is saved, unless `at_end` holds them all back.
RunSummary run_and_print(const Context& context, Experiment& experiment, Oracle& oracle,
                         const RunOptions& options, Output& output, const EntryWriter& write,
                         bool at_end = false);

/// Notes why the run ended, with any warnings. Throws Cancelled if it was stopped, and
/// std::runtime_error if the oracle is broken or the disk is full.
void report_end(const Context& context, const RunSummary& summary, const RunOptions& options);

}  // namespace prospect
