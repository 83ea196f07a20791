#pragma once

#include <span>

#include "gp/mixture.hpp"

namespace prospect {

/// Some rows of a table, in ascending order, with a model's marginals of that table.
struct RowSet {
  /// Rows are worked on this many at a time, so that what a tile needs stays in cache.
  static constexpr Index kPanel = 256;

  SharedMatrix table;
  Shared<Rows> rows;
  /// The moments of every row of the table. It is null until under() gives the set a model.
  SharedMatrix moments{};
  /// The marginals that those moments belong to. They stay on the master, and are null in a job.
  Shared<Marginals> marginals{};

  static RowSet all_of(SharedMatrix table);

  [[nodiscard]] Index size() const { return std::ssize(*rows); }
  [[nodiscard]] Index panels() const { return divide_up(size(), kPanel); }
  /// Returns the rows of block i, when the set is cut into blocks of `length` rows. Only the last
  /// block may be shorter.
  [[nodiscard]] std::span<const Index> block(Index i, Index length) const;
  [[nodiscard]] std::span<const Index> panel(Index i) const { return block(i, kPanel); }

  /// Returns the same rows under the model that gave these marginals of the table.
  [[nodiscard]] RowSet under(Shared<Marginals> of_table) const;

  /// Returns the rows at the given positions of this set.
  [[nodiscard]] RowSet subset(const Rows& positions) const;

  /// Returns the position in this set of each of some ascending rows of `other`, or -1.
  [[nodiscard]] Rows find(const RowSet& other, std::span<const Index> sought) const;

  bool operator==(const RowSet&) const = default;
  void fields(auto& archive) { archive(table, rows, moments); }
};

}  // namespace prospect
