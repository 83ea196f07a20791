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

  SharedMatrix table;
  Shared<Rows> rows;
  SharedMatrix moments{};  ///< Of the whole table, under the model of the lookahead that it is in.

  [[nodiscard]] Index size() const { return std::ssize(*rows); }
  [[nodiscard]] Index panels() const { return divide_up(size(), kPanel); }
  [[nodiscard]] std::span<const Index> panel(Index i) const;

  /// The rows at the given positions.
  [[nodiscard]] RowSet subset(const Rows& positions) const;

  /// The position in this set of each of some ascending rows of `other`, or -1.
  [[nodiscard]] Rows find(const RowSet& other, std::span<const Index> sought) const;

  bool operator==(const RowSet&) const = default;

  void fields(auto& archive) { archive(table, rows, moments); }
};

RowSet all_rows(SharedMatrix table);

struct Lookahead {
  Shared<Mixture> model;
  RowSet candidates;
  RowSet targets;
  Criterion criterion;
  Shared<Vector> weights{};  ///< One for each target, summing to about 1. Null if all are equal.

  [[nodiscard]] double weight(Index target) const {
    return weights ? (*weights)[target] : 1 / static_cast<double>(targets.size());
  }

  [[nodiscard]] Index pairs() const { return candidates.size() * targets.size(); }

  /// The same with only the candidates at these ascending positions.
  [[nodiscard]] Lookahead only(const Rows& positions) const;

  void fields(auto& archive) { archive(model, candidates, targets, criterion, weights); }
};

/// A model, and what it says of every row.
struct Belief {
  Shared<Mixture> model;
  Shared<Marginals> pool;
  Shared<Marginals> targets;  ///< Of the table that the targets are in, which is often the pool.
};

/// A lookahead as the master sees it. Only the problem goes to the workers.
struct Outlook {
  Outlook(Belief now, RowSet candidates, RowSet targets, const Criterion& criterion);

  /// The weighted risk of the targets.
  [[nodiscard]] double risk() const;

  Belief belief;
  Lookahead problem;
};

}  // namespace prospect
