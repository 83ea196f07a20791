// The values of options, from their text. Each throws InputError naming the option.
#pragma once

#include <array>
#include <initializer_list>
#include <limits>
#include <string_view>

#include "base/basics.hpp"

namespace prospect {

double finite_number(std::string_view option, std::string_view text);
double positive_number(std::string_view option, std::string_view text);
double number_between(std::string_view option, std::string_view text, double above, double below);
std::vector<double> finite_numbers(std::string_view option, std::string_view list);
Index whole_number(std::string_view option, std::string_view text, Index least,
                   Index most = std::numeric_limits<Index>::max());

[[noreturn]] void refuse_choice(std::string_view option, std::string_view text,
                                const std::vector<std::string>& names);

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

/// For an enumeration whose names are listed in its own order.
template <class T, std::size_t N>
T one_of(std::string_view option, std::string_view text,
         const std::array<std::string_view, N>& names) {
  const auto* found = std::ranges::find(names, text);
  if (found == names.end()) refuse_choice(option, text, {names.begin(), names.end()});
  return static_cast<T>(found - names.begin());
}

}  // namespace prospect
