// How a delimited text is laid out, judged by its first lines.
#pragma once

#include <string>
#include <string_view>

#include "table/scanner.hpp"

namespace prospect {

/// The delimiters are in order of preference, as names hold commas more often than tabs.
constexpr std::string_view kDelimiters = "\t;, ";

struct TextLayout {
  Syntax syntax{};
  Index header_line = 1;   ///< The lines above the header are a title, or blank.
  bool row_names = false;  ///< The rows start with a cell that has no heading, as R writes them.
};

/// Tries `syntax` with each of the delimiters, and returns the layout that fits the text best.
TextLayout find_layout(const std::string& text, std::string_view delimiters, Syntax syntax);

}  // namespace prospect
