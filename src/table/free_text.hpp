// Text that is neither a number nor a category, and must be turned into features elsewhere.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace prospect {

/// Judges a column by its name and some of its cells. If most of them are prose, SMILES or lists,
/// returns a clause that says so and what to do: "holds prose, which must be embedded first: ...".
std::optional<std::string_view> diagnose_free_text(const std::string& name,
                                                   const std::vector<std::string>& cells);

}  // namespace prospect
