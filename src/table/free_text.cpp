#include "table/free_text.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace prospect {
namespace {

/// Matches a list in brackets, such as "[0.1, 0.2]" or "['a', 'b']", or four or more bare numbers.
bool is_list(std::string_view cell) {
  for (const std::string_view ends : {"[]", "()", "{}"}) {
    if (cell.starts_with(ends[0]) && cell.ends_with(ends[1]) &&
        cell.find_first_of(",; ") != std::string_view::npos)
      return true;
  }
  return std::ranges::any_of(std::string_view(" ,;|"), [&](char separator) {
    const std::vector<std::string> items = split(cell, separator);
    return items.size() >= 4 && std::ranges::all_of(items, is_numeral);
  });
}

/// Outside brackets, SMILES has only the atoms of organic chemistry, bonds, branches and ring
/// numbers. A code such as C123 has more digits than atoms.
bool is_smiles(std::string_view cell) {
  constexpr std::string_view kAtoms = "BCNOPSFIbcnops";
  constexpr std::string_view kOthers = "()=#$:/\\.-%*lr";
  int atoms = 0;
  int digits = 0;
  for (std::size_t i = 0; i < cell.size(); ++i) {
    const char c = cell[i];
    if (c == '[') i = std::min(cell.find(']', i), cell.size());
    if (c == '[' || kAtoms.find(c) != std::string_view::npos) {
      ++atoms;
    } else if (c >= '0' && c <= '9') {
      ++digits;
    } else if (kOthers.find(c) == std::string_view::npos) {
      return false;
    }
  }
  return atoms >= 4 && atoms > digits && cell.find_first_of("Cc") != std::string_view::npos;
}

/// Five words are more than a name usually has. Some scripts have no spaces, but long runs of
/// characters that are not ASCII.
bool is_prose(std::string_view cell) {
  return std::ranges::count(cell, ' ') >= 4 ||
         std::ranges::count_if(cell, [](unsigned char c) { return c >= 0x80; }) >= 60;
}

}  // namespace

std::optional<std::string_view> diagnose_free_text(const std::string& name,
                                                   const std::vector<std::string>& cells) {
  const auto mostly = [&](bool (*holds)(std::string_view)) {
    return 2 * std::ranges::count_if(cells, holds) > std::ssize(cells);
  };
  if (mostly(is_list)) return "holds lists, which must be split first: give each item a column";
  if (lowercase(name).find("smiles") != std::string::npos || mostly(is_smiles)) {
    return "holds SMILES, which must be fingerprinted first: add a column of bit strings, for "
           "example with RDKit";
  }
  if (mostly(is_prose)) {
    return "holds prose, which must be embedded first: add a column for each dimension, for "
           "example with a sentence encoder";
  }
  return {};
}

}  // namespace prospect
