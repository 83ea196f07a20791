// The options of the goal, and of answers that are numbers.
#pragma once

#include "cli/arguments.hpp"
#include "table/answers.hpp"

namespace prospect {

OptionGroup number_options();

/// Returns nothing unless the arguments say that answers are numbers. A run that has a checkpoint
/// goes on learning from what it learned from.
std::optional<NumberOptions> read_number_options(const Arguments& arguments, const Options& options,
                                                 const Notes& notes);

}  // namespace prospect
