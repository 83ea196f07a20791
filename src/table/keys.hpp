// When two cells say the same, and when one says nothing.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace prospect {

/// What two spellings of a label or a category share: "1", "1.0" and "+1"; or "Yes" and "yes".
std::string label_key(std::string_view cell);

/// Like label_key(), but "Yes" and "yes" differ.
std::string exact_key(std::string_view cell);

inline auto key_function(bool match_case) { return match_case ? exact_key : label_key; }

/// Lists the texts that only their case tells apart: "'AA' and 'Aa'; 'B' and 'b'". The result is
/// empty if there are none.
std::string case_variants(const std::vector<std::string>& texts);

/// Whether it is an empty cell, as spreadsheets, R and pandas write one.
bool is_missing(std::string_view cell);

}  // namespace prospect
