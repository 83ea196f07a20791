// The options that `study` and `density study` share.
#pragma once

#include "cli/command.hpp"
#include "study/study_checkpoint.hpp"

namespace prospect {

/// Returns a study's options: how many runs, which part of them, the checkpoint and the time limit.
OptionGroup runs_options();

/// Reads those options, and starts the clock of --time-limit.
Runs read_runs(const Context& context);

}  // namespace prospect
