// Compares the cells of another file with the pool's own, allowing for what a spreadsheet does to
// them when it saves that file.
#pragma once

#include "table/table.hpp"

namespace prospect {

enum class Agreement {
  kUnknown,  ///< One of the cells is missing, or was rewritten in a form that cannot be read.
  kSame,
  kDifferent
};

/// One column of the pool's file, whether or not it gives features. The pool must outlive it.
class PoolColumn {
 public:
  /// Returns the column of that name, in any letter case. A feature is found only while the pool
  /// holds its features, and any other column only if TableOptions::keep_others was set.
  static std::optional<PoolColumn> find(const Table& pool, std::string_view name);

  [[nodiscard]] const std::string& name() const;

  /// Returns whether `cell` could be a copy of this column's cell in `row`. A number agrees if it
  /// is the pool's, rounded to the digits that it shows.
  [[nodiscard]] Agreement compare(Index row, std::string_view cell) const;

  /// Returns the pool's cell, as far as the table still has it: a number in its shortest form, a
  /// category as its key, and any other feature as an empty text.
  [[nodiscard]] std::string text(Index row) const;

 private:
  PoolColumn(const Table& pool, const Column* column, Index at)
      : pool_(&pool), column_(column), at_(at) {}

  const Table* pool_;
  const Column* column_;  ///< It is null for a column that gives no features.
  Index at_;              ///< Its first feature, or its place among the other columns.
};

}  // namespace prospect
