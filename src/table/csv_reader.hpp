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

/// Takes what decode_text(), find_layout() and the dialects do. Its moves throw InputError.
class CsvReader {
 public:
  /// Gives the next whole lines of a stream, once they come; nothing at its end.
  using Source = std::function<std::string()>;

  /// Each reads up to the end of the header.
  explicit CsvReader(const std::string& path, const Reading& reading = {});
  CsvReader(std::string name, std::string bytes, std::string_view delimiters = kDelimiters,
            const Reading& reading = {});
  CsvReader(std::string name, Source source, const Reading& reading = {});
  CsvReader(const CsvReader&) = delete;
  CsvReader& operator=(const CsvReader&) = delete;

  /// For messages. Of a workbook with several sheets it is "file[sheet]".
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const Reading& reading() const { return reading_; }
  [[nodiscard]] const std::vector<std::string>& header() const { return declared_.names; }
  [[nodiscard]] const Declarations& declared() const { return declared_; }
  [[nodiscard]] char delimiter() const { return scanner_.delimiter(); }
  [[nodiscard]] bool has_decimal_commas() const { return numbers_.mark() == ','; }
  [[nodiscard]] bool has_title() const { return has_title_; }
  [[nodiscard]] bool is_bare() const { return is_bare_; }  ///< Since drop_header().

  /// The column of that name; failing that, the one that differs only in letter case.
  [[nodiscard]] std::optional<Index> find(std::string_view column) const;

  /// Likewise, but it must be there. `wanted_by` says why, in the error.
  [[nodiscard]] Index require(const std::string& column, std::string_view wanted_by) const;

  /// Takes the header as the first row, and calls the columns x1, x2 and so on.
  void drop_header();

  /// Moves to the next row, which has a cell for each column. False at the end.
  bool next();

  /// The two halves of that, for a reader that takes other lines too.
  bool next_record();
  void check_width();

  /// Calls take() at each row, and puts the line before what it throws.
  void each_row(const std::function<void()>& take);

  /// Back to before the first row. Not for a stream.
  void rewind() { scanner_ = first_row_; }

  /// Throws unless there is a row, and rewinds.
  void require_rows();

  /// No more rows are left than this; of a stream, no more have come.
  [[nodiscard]] Index most_rows() const;

  /// Whether next() need not wait for a stream.
  [[nodiscard]] bool ready() const;

  /// Trimmed, and valid until the next move.
  [[nodiscard]] const std::vector<std::string_view>& cells() const { return scanner_.cells(); }
  [[nodiscard]] std::string_view cell(Index column) const { return cells()[column]; }

  /// Empty if the cell is no number.
  std::optional<double> number(Index column);
  double required_number(Index column);

  /// Where the present row starts, from 1.
  [[nodiscard]] Index line() const { return scanner_.line(); }
  [[nodiscard]] std::string place() const { return scanner_.place(); }

  /// Of the first row below the header that had cells, all empty, and was passed over.
  [[nodiscard]] std::optional<Index> first_hollow_line() const { return hollow_line_; }

 private:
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
  std::multimap<std::string, Index> by_name_;  ///< In lower case.
  Index header_width_ = 0;                     ///< With its empty cells.
  std::size_t usual_width_ = 0;                ///< Of the rows; 0 until it is needed.
  bool header_is_padded_ = false;              ///< A space follows one of its delimiters.
  bool has_title_ = false;
  bool is_bare_ = false;
  std::optional<Index> hollow_line_;
  NumberReader numbers_;
};

}  // namespace prospect
