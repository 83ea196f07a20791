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

/// Many short texts, end to end.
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
  /// The keys of its categories, sorted. The last `width` each have a feature that is 1 or 0.
  std::vector<std::string> levels{};
  double fill = 0;        ///< For a number that is missing: the pool's mean.
  bool has_gaps = false;  ///< Some of the pool's numbers were missing.

  bool match_case = false;  ///< Categories that differ only in case are kept apart.
  std::string unit{};       ///< The "%" or the currency of a column of amounts.
  char decimal_mark = 0;    ///< It decides amounts such as "1.200 €"; it is 0 if it is unknown.
  DateOrder date_order = DateOrder::kUnknown;
};

/// A user's table: finite features, in the user's units, and the texts that go with each row.
struct Table {
  std::string name;             ///< For messages.
  std::vector<Column> columns;  ///< Those that give the features.
  Matrix features;
  std::vector<std::string> labels;  ///< One for each row; empty where there is none.
  std::vector<std::string> ids;     ///< One for each row, or none at all.
  Rows lines;                       ///< Likewise: where each row starts in its file.

  std::vector<std::string> kept_names;  ///< The columns whose text was asked for.
  Cells kept;                           ///< Their cells, row by row.

  /// The columns that give neither features nor labels. Files of rows are checked against them.
  std::vector<std::string> other_names;
  Cells others;  ///< Their cells, row by row.

  std::vector<std::string> declared_labels;  ///< The labels that an ARFF file declares.
  Reading reading;  ///< How it was read, and so how files that name its rows are read.
  std::string label_name = "label";  ///< Of the column of labels, or what it would be.
  bool decimal_commas = false;
  bool is_array = false;  ///< Its columns have no names of their own.
  Index bare_width = 0;   ///< Of a text with no header, its number of columns.

  [[nodiscard]] Index rows() const { return std::ssize(labels); }

  /// One for each feature: "dose", "colour=red", "bits[7]".
  [[nodiscard]] std::vector<std::string> feature_names() const;

  [[nodiscard]] std::string_view kept_cell(Index row, std::size_t column) const {
    return kept[row * std::ssize(kept_names) + static_cast<Index>(column)];
  }

  [[nodiscard]] std::string_view other_cell(Index row, Index column) const {
    return others[row * std::ssize(other_names) + column];
  }

  /// Its id, or else its number.
  [[nodiscard]] std::string name_of(Index row) const {
    return ids.empty() ? std::to_string(row) : ids[row];
  }

  /// "file:line", or "name, row N" where there are no lines.
  [[nodiscard]] std::string place(Index row) const;
};

struct TableOptions {
  std::optional<std::string> label_column{};  ///< By default "label", if there is such a column.
  std::optional<std::string> id_column{};
  std::vector<std::string> ignore{};
  std::vector<std::string> keep{};  ///< Columns whose text is wanted, whatever else they are.
  bool keep_all = false;
  bool labels_elsewhere = false;           ///< The table need not have the label column.
  std::vector<std::string> categorical{};  ///< Categories, whatever their cells look like.
  std::vector<std::string> use{};          ///< Features, though they look like identifiers.
  bool no_header = false;
  bool impute = true;  ///< Or else a missing feature is refused.
  bool features_optional = false;
  Reading reading{};
  /// Labels that mean "no label yet", as -1 does in scikit-learn.
  std::vector<std::string> unlabelled{};
  bool match_case = false;  ///< Categories and labels that differ only in case are kept apart.
  bool keep_others = true;  ///< Fill Table::others, which only files of rows need.

  /// Whether a label is one of `unlabelled`.
  [[nodiscard]] bool marks_unlabelled(std::string_view label) const;
};

/// Every column that the options do not name gives features, unless it looks like an identifier.
/// Whatever is left out, encoded or imputed draws a note. Throws InputError.
Table read_table(const std::string& path, const TableOptions& options, const Notes& notes);

/// Likewise, from an open reader.
Table read_table(CsvReader& csv, const TableOptions& options, const Notes& notes);

/// Reads the features of `pool` from another table, by name and as the pool has them encoded. Other
/// columns are passed over. If an array leaves no names to go by, the features are taken in order.
Table read_table_like(const std::string& path, const Table& pool, const TableOptions& options,
                      const Notes& notes);

/// The features and a last column "label".
void write_table(const Table& table, CsvWriter& out);

/// The kept columns, with `labels` in the label column, which is added if they lack it.
void write_kept(const Table& table, const std::vector<std::string>& labels, CsvWriter& out);

/// For another program: the kept columns' names and some rows, with commas and decimal points.
std::string rows_as_csv(const Table& table, const Rows& rows);

}  // namespace prospect
