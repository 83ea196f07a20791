// The one reader of tables in text. It knows cells, numbers and lines, not what they mean.
#pragma once

#include <map>
#include <optional>

#include "table/dialects.hpp"
#include "table/layout.hpp"
#include "table/numbers.hpp"
#include "table/reading.hpp"
#include "table/scanner.hpp"

namespace prospect {

/// Reads delimited text, workbooks, ARFF and LIBSVM a row at a time. The constructors, and the
/// functions that move to another row, throw InputError if the text is malformed.
class CsvReader {
 public:
  /// A Source waits for the next whole lines of a stream. It returns an empty text at the end.
  using Source = std::function<std::string()>;

  /// Each constructor reads up to the end of the header. The path "-" means standard input.
  explicit CsvReader(const std::string& path, const Reading& reading = {});
  CsvReader(std::string name, std::string bytes, std::string_view delimiters = kDelimiters,
            Reading reading = {});
  CsvReader(std::string name, Source source, Reading reading = {});
  CsvReader(const CsvReader&) = delete;
  CsvReader& operator=(const CsvReader&) = delete;

  /// Returns the name for messages, which is "file[sheet]" for a workbook with several sheets.
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const Reading& reading() const { return reading_; }
  [[nodiscard]] const std::vector<std::string>& header() const { return declared_.names; }
  [[nodiscard]] const Declarations& declared() const { return declared_; }
  [[nodiscard]] char delimiter() const { return scanner_.delimiter(); }
  [[nodiscard]] bool has_decimal_commas() const { return numbers_.mark() == ','; }
  /// Returns whether lines of text stand above the header.
  [[nodiscard]] bool has_title() const { return has_title_; }
  [[nodiscard]] bool is_headerless() const { return is_headerless_; }

  /// Returns the column of that name, or else the one whose name differs only in letter case.
  /// Throws InputError if several columns fit equally well.
  [[nodiscard]] std::optional<Index> find(std::string_view column) const;

  /// Is like find(), but throws InputError if there is none. The message includes `wanted_by`.
  [[nodiscard]] Index require(const std::string& column, std::string_view wanted_by) const;

  /// Takes the header as the first row, and calls the columns x1, x2 and so on.
  void drop_header();

  /// Moves to the next row, which has a cell for each column. Returns false at the end.
  bool next();

  /// These are the two steps of next(), for a caller that also accepts lines which are no rows.
  bool next_record();
  void check_width();

  /// Calls take() at each row. If that throws InputError, the message gains the file and the line.
  void each_row(const std::function<void()>& take);

  /// Returns whether the text is delimited, so that the rest of its file can follow by feed().
  [[nodiscard]] bool can_be_fed() const { return header_width_ > 0; }

  /// Goes on with the next whole records of the file, once those so far are read.
  void feed(std::string bytes);

  /// Moves back to before the first row. A stream cannot be rewound.
  void rewind() { scanner_ = first_row_; }

  /// Throws unless there is a row, and rewinds.
  void require_rows();

  /// Returns an upper bound on the rows that are left. For a stream, only those that have arrived
  /// count.
  [[nodiscard]] Index most_rows() const;

  /// Returns whether another row has arrived, so that next() would not wait for the stream.
  [[nodiscard]] bool ready() const;

  /// Returns the present row's cells, trimmed. They are valid until the reader moves.
  [[nodiscard]] const std::vector<std::string_view>& cells() const { return scanner_.cells(); }
  [[nodiscard]] std::string_view cell(Index column) const { return cells()[column]; }

  /// Both read a cell of the present row as a number. If it is none, the first returns nothing and
  /// the second throws InputError. Both throw if the file mixes decimal points and commas.
  std::optional<double> number(Index column);
  double required_number(Index column);

  /// Returns the line on which the present row starts, counted from 1.
  [[nodiscard]] Index line() const { return scanner_.line(); }
  [[nodiscard]] std::string place() const { return scanner_.place(); }

  /// Returns the line of the first row that was skipped because all of its cells were empty.
  [[nodiscard]] std::optional<Index> first_empty_row_line() const { return empty_row_line_; }

 private:
  void open(std::string bytes, std::string_view delimiters);
  void read_header(const TextLayout& layout);
  void index_names();
  void check_quotes() const;
  std::size_t usual_width();

  std::string name_;
  Reading reading_;
  std::string text_;
  Source source_;
  Scanner scanner_{name_, text_, {}};
  Scanner before_header_ = scanner_;
  Scanner first_row_ = scanner_;
  Declarations declared_;
  std::multimap<std::string, Index> by_name_;  ///< The columns, by their names in lower case.
  Index header_width_ = 0;                     ///< The header's cells, with empty ones at its end.
  std::size_t usual_width_ = 0;                ///< It is 0 until usual_width() has computed it.
  bool header_is_padded_ = false;              ///< A space follows a delimiter in the header.
  bool has_title_ = false;
  bool is_headerless_ = false;
  std::optional<Index> empty_row_line_;
  NumberReader numbers_;
};

}  // namespace prospect
