// The options of the goal, and of answers that are numbers.
#pragma once

#include "cli/arguments.hpp"
#include "table/answers.hpp"

namespace prospect {

OptionGroup number_options();

/// Returns nothing unless the arguments say that answers are numbers. Without --learn-from, a run
/// that has bought labels keeps its choice between values and classes, and a new one learns from
/// the values if its other options allow that.
std::optional<NumberOptions> read_number_options(const Arguments& arguments, const Options& options,
                                                 const Notes& notes);

}  // namespace prospect
