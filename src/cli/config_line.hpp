// The two sides of a `key = value` line in a --config file.
#pragma once

#include <string>
#include <string_view>

#include "cli/arguments.hpp"

namespace prospect {

/// Returns the option that a key stands for: `Cost_FN` and `--cost-fn` both give "cost-fn".
std::string config_key(std::string_view written);

/// Returns the option's value, without the quotes around it and the comment after it. A keyword,
/// such as a kernel's name, is put in lower case.
///
/// A comment starts at a `#` or `;` that follows a blank. The name of a column, class or file may
/// contain those too, as "Total # of cases" does, so after such a value a comment starts only at a
/// `#` that follows two blanks or a tab. A shell command keeps its own quotes and comments.
std::string config_value(const Option& option, std::string_view written);

}  // namespace prospect
