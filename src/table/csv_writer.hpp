#pragma once

#include <string>
#include <string_view>

#include "base/basics.hpp"

namespace prospect {

/// The text with its control characters, other than tabs and line breaks, written as \xNN.
std::string escaped_cell(std::string_view text);

/// Builds delimited text a cell at a time.
class CsvWriter {
 public:
  explicit CsvWriter(char delimiter = ',') : delimiter_(delimiter) {}

  /// Text that a spreadsheet would run as a formula gets a leading apostrophe; numbers do not.
  /// Control characters other than tabs and line breaks are written as \xNN.
  CsvWriter& operator<<(std::string_view text);
  /// For another program to read: the text as it is, quoted if it must be.
  CsvWriter& verbatim(std::string_view text);

  /// In the shortest form that reads back exactly. NaN, meaning "none", is an empty cell.
  CsvWriter& operator<<(double number);
  CsvWriter& operator<<(Index number);

  /// A cell for each.
  CsvWriter& headings(const std::vector<std::string>& names) {
    for (const std::string& name : names) *this << name;
    return *this;
  }

  void end_row();

  /// The text built since the last call.
  std::string take() { return std::exchange(text_, {}); }

 private:
  void start_cell();

  char delimiter_;
  bool in_row_ = false;
  std::string text_;
};

/// A tab for a name that ends in .tsv or .tab, else a comma. Throws InputError for the extension of
/// a format that is not text.
char delimiter_for(const std::string& path);

}  // namespace prospect
