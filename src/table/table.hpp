#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/types.hpp"
#include "table/csv_writer.hpp"

namespace prospect {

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

/// A user's table: finite features, in the user's units, and the texts that go with each row.
struct Table {
  std::string name;                        ///< For messages.
  std::vector<std::string> feature_names;  ///< Of the columns that give the features.
  Rows feature_widths;                     ///< 1, or the length of that column's bit strings.
  Matrix features;
  std::vector<std::string> labels;  ///< One for each row; empty where there is none.
  std::vector<std::string> ids;     ///< One for each row, or none at all.
  Rows lines;                       ///< Likewise: where each row starts in its file.

  std::vector<std::string> kept_names;  ///< The columns whose text was asked for.
  Cells kept;                           ///< Their cells, row by row.

  char delimiter = ',';  ///< Of its file.

  [[nodiscard]] Index rows() const { return std::ssize(labels); }

  [[nodiscard]] std::string_view kept_cell(Index row, std::size_t column) const {
    return kept[row * std::ssize(kept_names) + static_cast<Index>(column)];
  }

  /// "file:line", or "name, row N" where there are no lines.
  [[nodiscard]] std::string place(Index row) const;
};

struct TableOptions {
  std::optional<std::string> label_column;  ///< By default "label", if there is such a column.
  std::optional<std::string> id_column;
  std::vector<std::string> ignore;
  std::vector<std::string> keep{};  ///< Columns whose text is wanted, whatever else they are.
  bool keep_all = false;
  bool labels_elsewhere = false;  ///< The table need not have the label column.
};

/// Every column that the options do not name is a feature; one of bit strings, 32 or more long, is
/// a feature for each bit. Throws InputError.
Table read_table(const std::string& path, const TableOptions& options, const Notes& notes);

/// Reads the features of `pool` from another table, by name. Other columns are passed over. If an
/// array leaves no names to go by, the features are taken in order.
Table read_table_like(const std::string& path, const Table& pool, const TableOptions& options);

/// The features and a last column "label".
void write_table(const Table& table, CsvWriter& out);

/// The kept columns, with `labels` in the label column, which is added if they lack it.
void write_kept(const Table& table, const std::vector<std::string>& labels,
                const TableOptions& options, CsvWriter& out);

/// Checksums that see what a table says, not how it was saved.
std::string fingerprint(const MatrixView& values);
std::string fingerprint(const Rows& numbers);  ///< Empty if there are none.

}  // namespace prospect
