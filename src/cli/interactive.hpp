#pragma once

#include "cli/console.hpp"
#include "run/oracle.hpp"
#include "table/inputs.hpp"

namespace prospect {

/// Returns an oracle that asks on standard error and reads the answers from standard input, whose
/// end counts as "quit", as does a request to stop. Each question shows the table's kept columns
/// whose indices are in `shown`, or else the first 20 that are not empty.
DirectOracle interactive_oracle(const Inputs& inputs, const std::vector<std::size_t>& shown,
                                const std::vector<std::string>& skip_labels, Console& console);

}  // namespace prospect
