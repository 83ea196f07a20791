#pragma once

#include <string>
#include <string_view>

#include "base/basics.hpp"

namespace prospect {

/// Returns the text with its control characters, other than tabs and line breaks, written as \xNN.
std::string escaped_cell(std::string_view text);

/// Builds delimited text a cell at a time.
class CsvWriter {
 public:
  explicit CsvWriter(char delimiter = ',') : delimiter_(delimiter) {}

  /// Writes text for a person to read. Text that a spreadsheet would run as a formula gets a
  /// leading apostrophe; numbers do not. Control characters are written as by escaped_cell().
  CsvWriter& operator<<(std::string_view text);
  /// Writes the text unchanged for another program to read, in quotes if it needs them.
  CsvWriter& verbatim(std::string_view text);

  /// Writes the shortest form that reads back exactly. NaN means "none", and gives an empty cell.
  CsvWriter& operator<<(double number);
  CsvWriter& operator<<(Index number);

  /// Writes a cell for each name.
  CsvWriter& headings(const std::vector<std::string>& names) {
    for (const std::string& name : names) *this << name;
    return *this;
  }

  void end_row();

  /// Returns the text built since the last call.
  std::string take() { return std::exchange(text_, {}); }

 private:
  void start_cell();

  char delimiter_;
  bool in_row_ = false;
  std::string text_;
};

/// Returns a tab for a name that ends in .tsv or .tab, and otherwise a comma. Throws InputError for
/// the extension of a format that is not text.
char delimiter_for(const std::string& path);

}  // namespace prospect
