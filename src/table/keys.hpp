// The keys by which cells are compared, and the marks for a missing value.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace prospect {

/// Returns the text by which labels and categories are compared. "1", "1.0" and "+1" have the same
/// key, and so do "Yes" and "yes".
std::string label_key(std::string_view cell);

/// Is like label_key(), but "Yes" and "yes" differ.
std::string exact_key(std::string_view cell);

/// Returns exact_key() if case matters, and otherwise label_key().
inline auto key_function(bool match_case) { return match_case ? exact_key : label_key; }

/// Lists the texts that only their case tells apart: "'AA' and 'Aa'; 'B' and 'b'". The result is
/// empty if there are none.
std::string case_variants(const std::vector<std::string>& texts);

/// Returns whether the cell is empty, or is a mark for a missing value such as NA, #N/A or null.
bool is_missing(std::string_view cell);

}  // namespace prospect
