// Classes by number, from 0. Of two, 1 is the positive one.
#pragma once

#include "base/matrix.hpp"
#include "prospect/options.hpp"
#include "prospect/problem.hpp"

namespace prospect {

Rows rows_of(const std::vector<Label>& labels);

Index distinct_classes(const std::vector<Label>& labels);

/// What each decision (across) costs under each true class (down). A right one costs nothing.
struct CostMatrix {
  Matrix values{{0, 1}, {1, 0}};

  static CostMatrix of(const Costs& costs);
  static CostMatrix zero_one(Index classes);

  [[nodiscard]] Index classes() const { return values.rows(); }

  /// Throws InputError unless the diagonal is 0, no cost is negative, and every class costs
  /// something to miss and to call wrongly.
  void validate() const;

  /// Throws InputError unless `value` is the number of a class.
  void require_class(Index value) const;

  /// The mean costs of calling another class this one, and of calling this one another.
  [[nodiscard]] Costs against_rest(Index positive) const;

  /// The expected cost of each decision, given each class's probability.
  [[nodiscard]] Vector expected(const Vector& p) const { return values.transpose().lazyProduct(p); }

  /// The cheapest; of equals, the last.
  [[nodiscard]] Index decide(const Vector& p) const;

  void fields(auto& archive) { archive(values); }
};

}  // namespace prospect
