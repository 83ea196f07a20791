#pragma once

#include "cli/console.hpp"
#include "run/oracle.hpp"
#include "table/inputs.hpp"

namespace prospect {

/// Returns an oracle that asks on standard error and reads the answers from standard input, whose
/// end counts as "quit". So does a request to stop. It shows the kept columns in `shown`, or else
/// the first few.
DirectOracle interactive_oracle(const Inputs& inputs, const std::vector<std::size_t>& shown,
                                const std::vector<std::string>& skip_labels, Console& console);

}  // namespace prospect
