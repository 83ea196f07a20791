// The commands' own descriptions, in each form that a user may meet them in.
#pragma once

#include "cli/command.hpp"

namespace prospect {

std::string overview(const std::vector<Command>& commands);
std::string help(const Command& command);

/// In roff.
std::string man_page(const std::vector<Command>& commands);

/// A script for bash, or for zsh after bashcompinit.
std::string completion(const std::vector<Command>& commands);

}  // namespace prospect
