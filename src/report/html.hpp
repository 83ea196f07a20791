// These functions make the parts of a page. Text is escaped on its way in; only Markup is taken as
// it is.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "store/layout.hpp"

namespace prospect {

/// Markup is HTML or SVG in which all text has been escaped.
struct Markup {
  std::string text;

  Markup& operator+=(const Markup& more) {
    text += more.text;
    return *this;
  }
};

Markup escape(std::string_view text);

/// Each returns <name class="style">inner</name>.
Markup element(std::string_view name, const Markup& inner, std::string_view style = {});
Markup element(std::string_view name, std::string_view text, std::string_view style = {});

/// Returns a table whose first row holds the headings.
Markup table(const std::vector<Texts>& rows, std::string_view style = {});

/// Returns the value with that many decimals, or a dash for NaN.
std::string fixed(double value, int decimals);

/// Returns a whole page, with its style sheet. It refers to nothing outside itself and has no
/// script.
std::string page(std::string_view title, const Markup& body);

}  // namespace prospect
