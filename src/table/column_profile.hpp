// Counts what the cells of one column look like. infer_columns() decides from that what it is.
#pragma once

#include <array>
#include <set>

#include "table/csv_reader.hpp"
#include "table/dates.hpp"

namespace prospect {

/// How many cells of a column fit one way of reading it, and the first that does not.
struct CellFit {
  Index count = 0;
  std::string misfit{};
  Index misfit_line = 0;  ///< It is 0 while every cell has fitted.

  void add(bool fits, std::string_view cell, Index line);
  [[nodiscard]] bool is_complete() const { return count > 0 && misfit_line == 0; }
};

/// The counts for one column. The caller sets the fields up to `declared`, and add() the others.
struct ColumnProfile {
  Index column;
  bool as_category;     ///< The user or the file says that its cells are categories.
  bool forced_feature;  ///< The user says that it is a feature.
  bool counts_numbers;  ///< Numbers, too, are collected in `keys` and tried as other notations.
  bool match_case;
  std::vector<std::string> declared;  ///< Values that the file declares. None of them is missing.

  Index filled = 0;  ///< The cells that are not missing. Only those are counted below.
  Index bits = 0;    ///< The length of the first cell, if that is a bit string.

  CellFit numbers{};
  bool whole = true;        ///< Every cell is a whole number.
  bool counts_rows = true;  ///< The cells are 1, 2, 3 and so on, or the same from 0.
  bool rises = true;        ///< Each cell is a larger number than the one before.
  double previous = 0;      ///< The value of the latest cell.

  Index formatted = 0;  ///< Cells that are evidently a number in some format: "3 kg", "<0.1".
  Index in_unit = 0;    ///< Cells that are a number followed by `unit`.
  std::string unit{};   ///< What follows the digits in the first cell that is no number.
  Index codes = 0;      ///< Cells of capital letters and then digits: "PC 17599".

  CellFit percentages{};
  CellFit sums{};  ///< Sums of money in `currency`, with or without its sign.
  std::string currency{};
  std::set<char> amount_marks{};  ///< The decimal marks that those cells prove.

  std::array<CellFit, 3> dates{};  ///< There is one for each DateOrder.
  CellFit times{};
  Index like_dates = 0;  ///< The cells that are dates, or that resembles_date() accepts.

  std::set<std::string> keys{};  ///< The distinct values, up to one past the limit on categories.
  Index keyed = 0;               ///< How many cells those come from.
  std::set<std::string, std::less<>> spellings{};  ///< Those cells, as they are written.

  /// Counts the cell in the reader's present row.
  void add(const CsvReader& csv);

  /// Returns whether nearly every cell differs from all the others.
  [[nodiscard]] bool is_unique() const { return keyed >= 3 && 10 * std::ssize(keys) > 9 * keyed; }

 private:
  void add_word(std::string_view cell);
  void add_notations(std::string_view cell, std::optional<double> number, Index line);
};

}  // namespace prospect
