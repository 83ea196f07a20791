#pragma once

#include "campaign/inputs.hpp"
#include "campaign/oracle.hpp"
#include "cli/console.hpp"

namespace prospect {

/// Asks on standard error and reads the answers from standard input, whose end counts as "quit".
/// Of the table's kept columns it shows those named, or else the first few.
DirectOracle interactive_oracle(const Inputs& inputs, const Sources& sources, Console& console);

}  // namespace prospect
