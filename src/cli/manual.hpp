// Turns the commands' descriptions into --help, the man page and shell completion.
#pragma once

#include "cli/command.hpp"

namespace prospect {

/// Returns the text of `prospect --help`.
std::string overview(const std::vector<Command>& commands);

/// Returns the text of `prospect COMMAND --help`.
std::string help(const Command& command);

/// Returns the man page, in roff.
std::string man_page(const std::vector<Command>& commands);

/// Returns a completion script for bash, or for zsh after bashcompinit.
std::string completion(const std::vector<Command>& commands);

}  // namespace prospect
