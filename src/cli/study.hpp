#pragma once

#include "cli/command.hpp"
#include "study/results.hpp"

namespace prospect {

/// Runs the study that the options of `prospect study` describe. Throws InputError.
StudyResults make_study(const Context& context);

}  // namespace prospect
