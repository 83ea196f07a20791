// These functions read the value of an option from its text. `option` is its name without the
// dashes. Each throws an InputError that names the option, its text and what would work.
#pragma once

#include <array>
#include <initializer_list>
#include <limits>
#include <string_view>

#include "base/basics.hpp"

namespace prospect {

double finite_number(std::string_view option, std::string_view text);
double positive_number(std::string_view option, std::string_view text);
/// Returns a number that lies strictly between `above` and `below`.
double number_between(std::string_view option, std::string_view text, double above, double below);
/// Returns the numbers of a comma-separated list, which may be empty.
std::vector<double> finite_numbers(std::string_view option, std::string_view list);
/// Returns a whole number from `least` to `most`, both included.
Index whole_number(std::string_view option, std::string_view text, Index least,
                   Index most = std::numeric_limits<Index>::max());

/// Throws the error for a text that is none of `names`.
[[noreturn]] void refuse_choice(std::string_view option, std::string_view text,
                                const std::vector<std::string>& names);

/// Returns the value of the choice that the text names.
template <class T>
T one_of(std::string_view option, std::string_view text,
         std::initializer_list<std::pair<std::string_view, T>> choices) {
  std::vector<std::string> names;
  for (const auto& [name, value] : choices) {
    if (name == text) return value;
    names.emplace_back(name);
  }
  refuse_choice(option, text, names);
}

/// Returns the enumerator that the text names. `names` must be in the order of the enumeration.
template <class T, std::size_t N>
T one_of(std::string_view option, std::string_view text,
         const std::array<std::string_view, N>& names) {
  const auto* found = std::ranges::find(names, text);
  if (found == names.end()) refuse_choice(option, text, {names.begin(), names.end()});
  return static_cast<T>(found - names.begin());
}

}  // namespace prospect
