#include "table/keys.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/text.hpp"

namespace prospect {

std::string label_key(std::string_view cell) {
  const bool thousands = cell.size() > 4 && cell.end()[-4] == ',';
  const auto number = thousands ? std::nullopt : parse_numeral(cell);
  if (number && std::abs(*number) < 1e15) return fmt::format("{}", *number + 0.0);
  return lowercase(unguarded(trim(cell)));
}

bool is_missing(std::string_view cell) {
  constexpr std::array<std::string_view, 7> kKeys = {"na",   "n/a",  "nan", "?",
                                                     "#n/a", "null", "<na>"};
  const std::string_view text = trim(cell);
  return text.empty() || std::ranges::count(kKeys, lowercase(text)) > 0;
}

}  // namespace prospect
