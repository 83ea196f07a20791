// Checks that a line of a file of labels, pending or excluded rows means the row that its key
// names. A row number goes stale when the pool is sorted or loses a row, so everything else that
// the line says of its row is compared with the pool.
#pragma once

#include <unordered_map>

#include "table/csv_reader.hpp"
#include "table/pool_columns.hpp"

namespace prospect {

/// Returns pool_NAME, the heading of a pool's column whose own name an output column has.
std::string prefixed_heading(const std::string& name);

/// Returns the heading under which `suggest --show` prints a column of the pool. If the name is
/// that of an output column, it is printed as pool_NAME.
std::string shown_heading(const std::string& name);

/// Returns whether the file is evidently prospect's own output, whose `row` and `id` are
/// prospect's.
bool is_own_output(const CsvReader& csv, const Table& pool);

/// Compares each line of one file with the pool's row that it names.
class RowCheck {
 public:
  /// `key` is the reader's column that names the rows, by id or else by number. The reader must be
  /// before its first row, and is left there. It and the pool must outlive the check.
  RowCheck(CsvReader& csv, const Table& pool, Index key, bool by_id);

  /// Returns what speaks against the reader's present line meaning `row`, and how to mend it. The
  /// result is empty if nothing does.
  [[nodiscard]] std::string objection(Index row) const;

  /// Returns whether an objection leaves the row in doubt. An id does not go stale, so a cell that
  /// differs beside one is more likely a correction.
  [[nodiscard]] bool is_decisive(Index row) const;

 private:
  struct Copy {
    Index column;  ///< The file's column that repeats a column of the pool.
    PoolColumn original;
  };

  /// Returns whether some cell of the line fits `row` but not the row `other`, which may be -1.
  [[nodiscard]] bool prefers(Index row, Index other) const;

  // Each of these returns one kind of objection, or an empty text.
  [[nodiscard]] std::string differing_cell(Index row) const;
  [[nodiscard]] std::string differing_line(Index row) const;
  [[nodiscard]] std::string ambiguous_key(Index row) const;

  const CsvReader& csv_;
  const Table& pool_;
  Index key_;
  bool by_id_;
  std::vector<Copy> copies_;
  std::optional<Index> line_;           ///< The file's column `line`, if rows are named by number.
  std::optional<PoolColumn> own_line_;  ///< The pool's own column `line`.
  /// If the pool has its own column with the key's name, the rows that have each of its values.
  std::unordered_multimap<std::string, Index> rows_by_own_key_;
};

}  // namespace prospect
