// What the commands that can be stopped and resumed have in common.
#pragma once

#include "cli/command.hpp"
#include "cli/output.hpp"
#include "run/command_oracle.hpp"
#include "run/label_loop.hpp"
#include "run/learner_experiment.hpp"
#include "study/study_checkpoint.hpp"

namespace prospect {

/// Returns a run's options: the budget, the checkpoint, `own`, the oracle's command and stopping.
std::vector<OptionGroup> loop_options(std::vector<Option> own);

/// Starts the clock of --time-limit, if that is given.
void start_clock(const Context& context);

/// Notes the options of loop_options() that the others leave without effect.
void note_unused_loop_options(const Context& context);

/// Reads those options, starts the clock of --time-limit, and notes how the calls will run.
RunOptions read_run_options(const Context& context);

/// Reads where the labels come from. `others` are the flags that may take the place of --oracle.
/// Throws InputError unless exactly one is given. With no `others`, the default is the stream.
AnswerOptions read_answer_options(const Arguments& arguments,
                                  const std::vector<OracleKind>& others);

/// Returns `own`, followed by --new-classes.
std::vector<Option> answer_options(std::vector<Option> own);

/// Reads --oracle and the options of its calls. Throws InputError.
CommandOptions read_command_options(const Arguments& arguments);

/// An EntryWriter writes the cells of a line of the history, after `step`.
using EntryWriter = std::function<void(const Entry& entry, CsvWriter& csv)>;

/// Runs the loop and prints the history, whose header the caller has written. Each line is printed
/// once it is saved, unless `at_end` holds them all back.
RunSummary drive(const Context& context, Experiment& experiment, Oracle& oracle,
                 const RunOptions& options, Output& output, const EntryWriter& write,
                 bool at_end = false);

/// Says why the run ended. Throws unless the exit code is to be 0.
void conclude(const Context& context, const RunSummary& summary, const RunOptions& options);

/// Returns a study's options: how many runs, which part of them, the checkpoint and the time limit.
OptionGroup runs_options();

/// Reads those options, and starts the clock of --time-limit.
Runs read_runs(const Context& context);

}  // namespace prospect
