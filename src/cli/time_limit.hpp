// The option --time-limit, and the syntax of durations.
#pragma once

#include "cli/command.hpp"

namespace prospect {

Option time_limit_option();

/// Returns an option's duration in seconds, if it is given. It may be written as 45, 45s, 90m, 2h,
/// 1d, 1:30 (minutes and seconds) or 1:30:00. Throws InputError unless it is positive.
std::optional<double> read_seconds(const Arguments& arguments, const std::string& option);

/// Starts the clock of --time-limit on every rank, if that option is given.
void start_clock(const Context& context);

}  // namespace prospect
