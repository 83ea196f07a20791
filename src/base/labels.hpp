// Labels and the costs of wrong decisions. Classes are numbered from 0. Where there are two, class
// 1 is the positive one.
#pragma once

#include <array>
#include <string_view>

#include "base/matrix.hpp"
#include "prospect/options.hpp"
#include "prospect/problem.hpp"

namespace prospect {

/// The names that options and checkpoints use, in the order of Numbers::Side and of GoalKind.
constexpr std::array<std::string_view, 2> kSideNames = {"above", "below"};
constexpr std::array<std::string_view, 3> kGoalNames = {"classify", "regress", "find"};

inline std::string name_of(Numbers::Side side) {
  return std::string(kSideNames.at(static_cast<std::size_t>(side)));
}
inline std::string name_of(GoalKind goal) {
  return std::string(kGoalNames.at(static_cast<std::size_t>(goal)));
}

/// Returns the labels' rows, in the same order and with any repeats.
Rows rows_of(const std::vector<Label>& labels);

/// Returns how many different classes the labels have.
Index distinct_classes(const std::vector<Label>& labels);

/// Returns all classes in the order of their first labels, and then those that have none. Random
/// draws that follow this order do not depend on what the classes are called.
Rows classes_by_first_label(const std::vector<Label>& labels, Index classes);

/// The cost of each decision (across) under each true class (down). A right decision costs nothing.
struct CostMatrix {
  Matrix values{{0, 1}, {1, 0}};

  /// Returns the matrix for two classes.
  static CostMatrix of(const Costs& costs);
  /// Returns the costs under which every wrong decision costs 1.
  static CostMatrix zero_one(Index classes);

  [[nodiscard]] Index classes() const { return values.rows(); }

  /// Throws InputError unless the diagonal is 0, no cost is negative, and every class costs
  /// something to miss and to call wrongly.
  void validate() const;

  /// Throws InputError unless `value` is the number of a class.
  void require_class(Index value) const;

  /// Returns the mean costs of calling another class this one, and of calling this one another.
  [[nodiscard]] Costs against_rest(Index positive) const;

  /// Returns the expected cost of each decision, given each class's probability.
  [[nodiscard]] Vector expected(const Vector& p) const { return values.transpose().lazyProduct(p); }

  /// Returns the decision of least expected cost. A tie goes to the last class.
  [[nodiscard]] Index decide(const Vector& p) const;

  void fields(auto& archive) { archive(values); }
};

}  // namespace prospect
