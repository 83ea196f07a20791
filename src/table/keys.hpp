// When two cells say the same, and when one says nothing.
#pragma once

#include <string>
#include <string_view>

namespace prospect {

/// What two spellings of a label or a category share: "1", "1.0" and "+1"; or "Yes" and "yes".
std::string label_key(std::string_view cell);

/// Whether it is an empty cell, as spreadsheets, R and pandas write one.
bool is_missing(std::string_view cell);

}  // namespace prospect
