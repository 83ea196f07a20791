// Splits text into records of cells, as RFC 4180 has it, with any delimiter and line ending.
#pragma once

#include <deque>
#include <string_view>

#include "base/basics.hpp"

namespace prospect {

/// Returns the length of the complete records at the text's start, up to the last line feed outside
/// quotes. The delimiter is not known, so a quote opens after any of the usual ones.
std::size_t whole_records(std::string_view text);

/// How a text marks its cells.
struct Syntax {
  char delimiter = ',';        ///< A space stands for any run of spaces and tabs.
  bool single_quotes = false;  ///< A cell may also stand between apostrophes, within one line.
  bool unicode_minus = false;  ///< A number's minus sign may be U+2212, which is read as "-".
  bool is_sheet = false;  ///< The lines are a sheet's rows, so a break in a cell is not counted.
};

/// A position in a text, with the cells of the record that was read last.
class Scanner {
 public:
  /// The name and the text, which holds no NUL, must outlive the scanner. A copy goes on from the
  /// same place.
  Scanner(const std::string& name, const std::string& text, Syntax syntax, Index first_line = 1)
      : name_(&name), text_(&text), syntax_(syntax), next_line_(first_line) {}

  /// Moves to the next record, which may be empty. Returns false at the end. Throws InputError.
  ///
  /// Apostrophes also occur in plain text, as in `'90s,4,5'`. If a pair of them that encloses a
  /// delimiter leaves the record with fewer cells than `width`, it is taken as plain text.
  bool next(std::size_t width = 0);

  /// Returns the record's cells, trimmed. They are valid until the next call of next().
  [[nodiscard]] const std::vector<std::string_view>& cells() const { return cells_; }
  [[nodiscard]] bool starts_quoted() const { return starts_quoted_; }

  /// Returns the record as it is written, with its line ending.
  [[nodiscard]] std::string_view record() const {
    return std::string_view(*text_).substr(start_, position_ - start_);
  }

  [[nodiscard]] const Syntax& syntax() const { return syntax_; }
  [[nodiscard]] char delimiter() const { return syntax_.delimiter; }
  [[nodiscard]] Index line() const { return line_; }  ///< Where the record starts.
  [[nodiscard]] Index next_line() const { return next_line_; }
  [[nodiscard]] std::string_view rest() const {
    return std::string_view(*text_).substr(std::min(position_, text_->size()));
  }

  /// Returns "file:line", to start a message with.
  [[nodiscard]] std::string place() const;

 private:
  [[nodiscard]] char here() const { return (*text_)[position_]; }
  void skip_blanks();
  bool ends_cell();
  std::string_view read_quoted();
  bool read_single_quoted(bool may_hold_delimiter);
  void read_record(bool apostrophes_group);
  void replace_minus_signs();

  const std::string* name_;
  const std::string* text_;
  Syntax syntax_;
  std::size_t start_ = 0;
  std::size_t position_ = 0;
  Index line_ = 0;
  Index next_line_;
  bool starts_quoted_ = false;
  std::vector<std::string_view> cells_;
  std::deque<std::string> unquoted_;  ///< Storage for the cells that differ from the text.
};

}  // namespace prospect
