// A user's table as features, labels and ids, and the functions that read and write one.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/matrix.hpp"
#include "table/csv_writer.hpp"
#include "table/dates.hpp"
#include "table/reading.hpp"

namespace prospect {

class CsvReader;

/// Stores many short texts end to end, which spares an allocation for each.
class Cells {
 public:
  void add(std::string_view cell) { ends_.push_back(text_.append(cell).size()); }

  std::string_view operator[](Index i) const {
    return std::string_view(text_).substr(ends_[i], ends_[i + 1] - ends_[i]);
  }

 private:
  std::string text_;
  std::vector<std::size_t> ends_ = {0};
};

/// A column of the file, and how it becomes features.
struct Column {
  enum class Kind { kNumber, kBits, kCategory, kAmount, kDate, kTimeOfDay };

  std::string name;
  Kind kind = Kind::kNumber;
  Index width = 1;  ///< How many features it gives.
  /// The keys of its categories, sorted. The last `width` each have a feature that is 1 or 0, so a
  /// column of no and yes has a single feature.
  std::vector<std::string> levels{};
  double fill = 0;        ///< The pool's mean, which replaces a missing number.
  bool has_gaps = false;  ///< Some of the pool's numbers were missing.

  bool match_case = false;  ///< Categories that differ only in case are kept apart.
  std::string unit{};       ///< The "%" or the currency of a column of amounts.
  char decimal_mark = 0;    ///< The mark that decides amounts such as "1.200 €"; 0 if unknown.
  DateOrder date_order = DateOrder::kUnknown;
};

/// A user's table: finite features, in the user's units, and the texts that go with each row.
struct Table {
  std::string name;             ///< The name that messages give it.
  std::vector<Column> columns;  ///< The columns that give the features.
  Matrix features;
  std::vector<std::string> labels;  ///< Each row's label, which may be empty.
  std::vector<std::string> ids;     ///< Each row's id, if the table has ids.
  Rows lines;                       ///< Each row's first line, if the file has lines.
  Index first_row = 0;              ///< The number of rows before this piece of a file.

  std::vector<std::string> kept_names;  ///< The columns whose text was asked for.
  Cells kept;                           ///< Their cells, row by row.

  /// The columns that give neither features nor labels. Files of rows are checked against them.
  std::vector<std::string> other_names;
  Cells others;  ///< Their cells, row by row.

  std::vector<std::string> declared_labels;  ///< The labels that an ARFF file declares.
  Reading reading;  ///< How it was read, and so how files that name its rows are read.
  std::string label_name = "label";  ///< The heading that the labels have, or would have.
  bool decimal_commas = false;
  bool is_array = false;       ///< Its columns have no names of their own.
  Index headerless_width = 0;  ///< The number of columns if the text has no header, else 0.

  [[nodiscard]] Index rows() const { return std::ssize(labels); }

  /// Returns the number of features that its columns give.
  [[nodiscard]] Index width() const;

  /// Returns a copy with no rows. It holds all that read_table_like() needs of a pool.
  [[nodiscard]] Table without_rows() const;

  /// Returns a name for each feature: "dose", "colour=red", "bits[7]".
  [[nodiscard]] std::vector<std::string> feature_names() const;

  [[nodiscard]] std::string_view kept_cell(Index row, std::size_t column) const {
    return kept[row * std::ssize(kept_names) + static_cast<Index>(column)];
  }

  [[nodiscard]] std::string_view other_cell(Index row, Index column) const {
    return others[row * std::ssize(other_names) + column];
  }

  /// Returns the row's id, or else its number.
  [[nodiscard]] std::string name_of(Index row) const {
    return ids.empty() ? std::to_string(first_row + row) : ids[row];
  }

  /// Returns "file:line", or "name, row N" where there are no lines.
  [[nodiscard]] std::string place(Index row) const;
};

/// What the user says about a table's columns.
struct TableOptions {
  std::optional<std::string> label_column{};  ///< The default is "label", if that exists.
  std::optional<std::string> id_column{};
  std::vector<std::string> ignore{};
  std::vector<std::string> keep{};  ///< Columns whose text is wanted, whatever else they are.
  bool keep_all = false;
  bool labels_elsewhere = false;           ///< The table need not have the label column.
  std::vector<std::string> categorical{};  ///< These columns always hold categories.
  std::vector<std::string> use{};          ///< These columns are never taken for identifiers.
  bool no_header = false;
  bool impute = true;              ///< If it is false, a missing feature is refused.
  bool features_optional = false;  ///< A table with no feature column is accepted.
  Reading reading{};
  /// Labels that mean "no label yet", as -1 does in scikit-learn.
  std::vector<std::string> unlabelled{};
  bool match_case = false;  ///< Categories and labels that differ only in case are kept apart.
  bool keep_others = true;  ///< Fill Table::others, which only files of rows need.
  std::optional<std::string> weight_column{};  ///< This column is kept, and gives no feature.
  std::string keep_option = "--show";  ///< The option that errors blame for a name in `keep`.

  /// Returns whether a label is one of `unlabelled`.
  [[nodiscard]] bool marks_unlabelled(std::string_view label) const;
};

/// Reads a pool from text, a workbook or an array. Every column that the options do not name gives
/// features, unless it looks like an identifier. Whatever is left out, encoded or imputed draws a
/// note. Throws InputError.
Table read_table(const std::string& path, const TableOptions& options, const Notes& notes);

/// Does the same from a reader that is before its first row.
Table read_table(CsvReader& csv, const TableOptions& options, const Notes& notes);

/// Reads the features of `pool` from another table, by name and as the pool has them encoded. Other
/// columns are passed over. If an array leaves no names to go by, the features are taken in order.
Table read_table_like(const std::string& path, const Table& pool, const TableOptions& options,
                      const Notes& notes);

/// Does the same a piece at a time, so that the table may have any length. A piece may lack its
/// labels. Workbooks, ARFF, LIBSVM and UTF-16 come as one piece. `path` must not name a held array.
void read_pieces_like(const std::string& path, const Table& pool, const TableOptions& options,
                      const Notes& notes, const std::function<void(Table&)>& take);

/// Writes the features and a last column "label".
void write_table(const Table& table, CsvWriter& out);

/// Writes the kept columns, with `labels` in the label column, which is added if they lack it.
void write_kept(const Table& table, const std::vector<std::string>& labels, CsvWriter& out);

/// Returns the kept columns' names and these rows for another program to read, with commas between
/// the cells and with decimal points.
std::string rows_as_csv(const Table& table, const Rows& rows);

}  // namespace prospect
