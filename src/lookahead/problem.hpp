// One lookahead. With r_x the present risk of target x and w_x its weight, a candidate q has
//
//   gain(q)  = sum over x != q of w_x (r_x - E[r_x once q's label is known]),
//   score(q) = gain(q) + w_q r_q,        as a labelled row is no longer at risk,
//   risk(q)  = sum of w_x r_x - score(q).
//
// Ranking by the score never takes the difference of two large sums.
#pragma once

#include <span>

#include "gp/mixture.hpp"
#include "lookahead/criterion.hpp"

namespace prospect {

/// Some rows of a table, in ascending order.
struct RowSet {
  /// Rows are worked on this many at a time, so that what a tile needs stays in cache.
  static constexpr Index kPanel = 256;

  Shared<Matrix> table;
  Shared<Rows> rows;

  [[nodiscard]] Index size() const { return std::ssize(*rows); }
  [[nodiscard]] Index panels() const { return divide_up(size(), kPanel); }
  [[nodiscard]] std::span<const Index> panel(Index i) const;

  /// The rows at the given ascending positions.
  [[nodiscard]] RowSet subset(const Rows& positions) const;

  /// The position in this set of the row at `position` in `other`, or -1. O(log size).
  [[nodiscard]] Index find(const RowSet& other, Index position) const;

  void fields(auto& archive) { archive(table, rows); }
};

RowSet all_rows(Shared<Matrix> table);

struct Lookahead {
  Shared<Mixture> model;
  RowSet candidates;
  RowSet targets;
  Shared<Vector> weights;  ///< One for each target; they sum to about 1.
  Criterion criterion;

  /// The same with only the candidates at these ascending positions.
  [[nodiscard]] Lookahead only(const Rows& positions) const;

  void fields(auto& archive) { archive(model, candidates, targets, weights, criterion); }
};

/// 1 / count, `count` times.
Shared<Vector> equal_weights(Index count);

}  // namespace prospect
