// What the commands that can be stopped and resumed have in common.
#pragma once

#include "cli/command.hpp"
#include "cli/output.hpp"
#include "run/command_oracle.hpp"
#include "run/label_loop.hpp"
#include "run/learner_experiment.hpp"
#include "study/study_checkpoint.hpp"

namespace prospect {

/// For a run: the budget, the checkpoint, the oracle's command and stopping.
std::vector<OptionGroup> loop_options(std::vector<Option> own);

/// Starts the clock of --time-limit, if that is given.
void start_clock(const Context& context);

/// Notes the options of loop_options() that the others leave without effect.
void note_unused_loop_options(const Context& context);

/// Also starts the clock of --time-limit, and gives the notes on how calls will run.
RunOptions read_run_options(const Context& context);

/// `others` are the flags that may stand for --oracle; one source of labels must be given.
AnswerOptions read_answer_options(const Arguments& arguments,
                                  const std::vector<OracleKind>& others);

/// --threshold and --new-classes.
std::vector<Option> answer_options(std::vector<Option> own);

CommandOptions read_command_options(const Arguments& arguments);

/// The cells of a line of the history, after `step`.
using EntryWriter = std::function<void(const Entry& entry, CsvWriter& csv)>;

/// Runs the loop and prints the history, whose header the caller has written: as it grows, or
/// `at_end`.
RunSummary drive(const Context& context, Experiment& experiment, Oracle& oracle,
                 const RunOptions& options, Output& output, const EntryWriter& write,
                 bool at_end = false);

/// Says why the run ended. Throws unless the exit code is to be 0.
void conclude(const Context& context, const RunSummary& summary, const RunOptions& options);

/// For a study: how many runs, which part of them, the checkpoint and the time limit.
OptionGroup runs_options();

/// Also starts the clock of --time-limit.
Runs read_runs(const Context& context);

}  // namespace prospect
