// The options of the commands that run the label loop: run, compare, stream and density run.
#pragma once

#include "cli/command.hpp"
#include "run/command_oracle.hpp"
#include "run/label_loop.hpp"
#include "run/learner_experiment.hpp"

namespace prospect {

/// Returns a run's options: the budget, the checkpoint, `own`, the oracle's command and stopping.
std::vector<OptionGroup> loop_options(std::vector<Option> own);

/// Notes each option of loop_options() that has no effect because another one is missing.
void note_unused_loop_options(const Context& context);

/// Reads the options of loop_options(), starts the clock of --time-limit, and notes how the calls
/// will run.
RunOptions read_run_options(const Context& context);

/// Reads where the labels come from. `others` are the flags that may take the place of --oracle.
/// Throws InputError unless exactly one is given. With no `others`, the default is the stream.
AnswerOptions read_answer_options(const Arguments& arguments,
                                  const std::vector<OracleKind>& others);

/// Returns `own`, followed by --new-classes.
std::vector<Option> answer_options(std::vector<Option> own);

/// Reads --oracle and the options of its calls. Throws InputError.
CommandOptions read_command_options(const Arguments& arguments);

}  // namespace prospect
