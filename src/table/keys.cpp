#include "table/keys.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>

#include "base/text.hpp"

namespace prospect {

namespace {

/// Returns the shortest spelling of a number. "1,000" has none, as its comma may separate
/// thousands, and nor has a number so large that digits could be lost.
std::optional<std::string> number_key(std::string_view cell) {
  const bool thousands = cell.size() > 4 && cell.end()[-4] == ',';
  const auto number = thousands ? std::nullopt : parse_numeral(cell);
  if (number && std::abs(*number) < 1e15) return fmt::format("{}", *number + 0.0);
  return {};
}

}  // namespace

std::string label_key(std::string_view cell) {
  const auto number = number_key(cell);
  return number ? *number : lowercase(unguarded(trim(cell)));
}

std::string exact_key(std::string_view cell) {
  const auto number = number_key(cell);
  return number ? *number : composed(unguarded(trim(cell)));
}

std::string case_variants(const std::vector<std::string>& texts) {
  constexpr std::size_t kMostListed = 4;
  std::map<std::string, std::set<std::string>> groups;
  for (const std::string& text : texts) groups[label_key(text)].insert(exact_key(text));
  std::vector<std::string> lists;
  for (const auto& [key, group] : groups) {
    if (group.size() > 1 && lists.size() <= kMostListed)
      lists.push_back(lists.size() < kMostListed ? quote_all({group.begin(), group.end()})
                                                 : "and others");
  }
  return fmt::format("{}", fmt::join(lists, "; "));
}

bool is_missing(std::string_view cell) {
  constexpr std::array<std::string_view, 7> kKeys = {"na",   "n/a",  "nan", "?",
                                                     "#n/a", "null", "<na>"};
  const std::string_view text = trim(cell);
  return text.empty() || std::ranges::count(kKeys, lowercase(text)) > 0;
}

}  // namespace prospect
