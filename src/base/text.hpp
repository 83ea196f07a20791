// Users' text: reading numbers and lists from it, and showing it safely in a message.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace prospect {

std::string_view trim(std::string_view text);

/// Each accent joined to its letter (NFC): systems differ in how they store them.
std::string composed(std::string_view text);

/// For comparing: one form of each letter, whatever its case or width (NFKC_Casefold).
std::string lowercase(std::string_view text);

/// The trimmed pieces between separators. Empty text has no pieces.
std::vector<std::string> split(std::string_view text, char separator);

/// Takes the first line off `text`, whatever its ending, and returns it trimmed.
std::string_view take_line(std::string_view& text);

/// One more than there are line endings.
std::size_t count_lines(std::string_view text);

/// The whole text as a number, in any locale. It may be infinite or NaN.
std::optional<double> parse_number(std::string_view text);

/// Likewise, with either decimal mark.
std::optional<double> parse_numeral(std::string_view text);
inline bool is_numeral(std::string_view text) { return parse_numeral(text).has_value(); }

/// The text with control characters and invalid UTF-8 written as \xNN: no terminal acts on it.
std::string printable(std::string_view text);

/// For a message: printable, in single quotes, and cut short if it is long.
std::string quote(std::string_view text);

/// "'a', 'b' and 'c'", cut short if there are many.
std::string quote_all(const std::vector<std::string>& texts);

/// Whether a spreadsheet would run the text as a formula. Numerals are safe.
bool looks_like_formula(std::string_view text);

/// Without the apostrophe that guards such a text in our output.
std::string_view unguarded(std::string_view text);

/// The length of the valid UTF-8 character that `text` starts with, or 0.
std::size_t utf8_length(std::string_view text);

}  // namespace prospect
