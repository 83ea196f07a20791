// The one reader of delimited text. It knows cells and lines, not what they mean.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <string_view>

#include "core/basics.hpp"

namespace prospect {

/// Reads RFC 4180 with commas, semicolons or tabs, whichever the header has most of. Takes any line
/// ending and a byte-order mark, and passes over empty rows. Throws InputError.
class CsvReader {
 public:
  /// Reads the file, and its header.
  explicit CsvReader(const std::string& path);
  CsvReader(std::string name, std::string text);
  CsvReader(const CsvReader&) = delete;
  CsvReader& operator=(const CsvReader&) = delete;

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const std::vector<std::string>& header() const { return header_; }
  [[nodiscard]] char delimiter() const { return delimiter_; }

  /// The column of that name; failing that, the one that differs only in letter case.
  [[nodiscard]] std::optional<Index> find(std::string_view column) const;

  /// Likewise, but it must be there. `wanted_by` says why, in the error.
  [[nodiscard]] Index require(const std::string& column, std::string_view wanted_by) const;

  /// Moves to the next row, which has a cell for each column. False at the end.
  bool next();

  /// Trimmed, and valid until the next call of next().
  [[nodiscard]] std::string_view cell(Index column) const { return cells_[column]; }

  /// Where the present row starts, from 1.
  [[nodiscard]] Index line() const { return line_; }

  /// Of the first row below the header that had cells, all empty, and was passed over.
  [[nodiscard]] std::optional<Index> first_hollow_line() const { return hollow_line_; }

  /// "file:line", to start a message with.
  [[nodiscard]] std::string place() const;

 private:
  void check_encoding();
  void choose_delimiter();
  bool read_record();
  std::string_view read_quoted();

  std::string name_;
  std::string text_;
  std::size_t position_ = 0;
  char delimiter_ = ',';
  Index line_ = 0;
  Index next_line_ = 1;
  std::optional<Index> hollow_line_;
  std::vector<std::string> header_;
  std::vector<std::string_view> cells_;
  std::deque<std::string> unquoted_;
};

}  // namespace prospect
