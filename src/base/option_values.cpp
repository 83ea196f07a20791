#include "base/option_values.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

#include "base/text.hpp"
#include "prospect/error.hpp"

namespace prospect {
namespace {

[[noreturn]] void refuse(std::string_view option, std::string_view text, std::string_view wanted) {
  throw InputError(fmt::format("--{} is {}; give {}", option, quote(text), wanted));
}

}  // namespace

double finite_number(std::string_view option, std::string_view text) {
  const auto value = parse_number(text);
  if (!value || !std::isfinite(*value)) refuse(option, text, "a finite number, such as 0.5");
  return *value;
}

double positive_number(std::string_view option, std::string_view text) {
  const double value = finite_number(option, text);
  if (value <= 0) refuse(option, text, "a number above 0");
  return value;
}

Index whole_number(std::string_view option, std::string_view text, Index least, Index most) {
  text = trim(text);
  Index value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || end != text.data() + text.size() || value < least || value > most) {
    const bool unbounded = most == std::numeric_limits<Index>::max();
    refuse(option, text,
           fmt::format("a whole number from {} {}", least,
                       unbounded ? "up" : fmt::format("to {}", most)));
  }
  return value;
}

void refuse_choice(std::string_view option, std::string_view text,
                   const std::vector<std::string>& names) {
  refuse(option, text, "one of " + quote_all(names));
}

double number_between(std::string_view option, std::string_view text, double above, double below) {
  const double value = finite_number(option, text);
  if (value > above && value < below) return value;
  refuse(option, text, fmt::format("a number above {:g} and below {:g}", above, below));
}

std::vector<double> finite_numbers(std::string_view option, std::string_view list) {
  std::vector<double> values;
  for (const std::string& text : split(list, ',')) values.push_back(finite_number(option, text));
  return values;
}

}  // namespace prospect
