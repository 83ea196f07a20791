#include "base/labels.hpp"

#include <fmt/format.h>

#include "prospect/error.hpp"

namespace prospect {

Rows rows_of(const std::vector<Label>& labels) {
  Rows rows(labels.size());
  std::ranges::transform(labels, rows.begin(), &Label::row);
  return rows;
}

Index distinct_classes(const std::vector<Label>& labels) {
  Rows values(labels.size());
  std::ranges::transform(labels, values.begin(), &Label::value);
  return std::ssize(united(std::move(values), {}));
}

Rows classes_by_first_label(const std::vector<Label>& labels, Index classes) {
  Rows order = consecutive(classes);
  std::ranges::stable_sort(
      order, {}, [&](Index value) { return std::ranges::find(labels, value, &Label::value); });
  return order;
}

void CostMatrix::validate() const {
  const auto all = values.array();
  if ((all >= 0 && all <= 1e100).all() && values.diagonal().isZero(0) &&
      (all.rowwise().sum() > 0).all() && (all.colwise().sum() > 0).all())
    return;
  throw InputError(
      "the matrix of costs needs zeros on its diagonal, finite costs from 0 up elsewhere, and a "
      "positive one in each row and each column");
}

void CostMatrix::require_class(Index value) const {
  if (value >= 0 && value < classes()) return;
  throw InputError(fmt::format("a label is {}; the classes are 0 to {}", value, classes() - 1));
}

CostMatrix CostMatrix::of(const Costs& costs) {
  return {Matrix{{0, costs.false_positive}, {costs.false_negative, 0}}};
}

CostMatrix CostMatrix::zero_one(Index classes) {
  return {Matrix::Ones(classes, classes) - Matrix::Identity(classes, classes)};
}

Costs CostMatrix::against_rest(Index positive) const {
  const auto others = static_cast<double>(classes() - 1);
  return {values.col(positive).sum() / others, values.row(positive).sum() / others};
}

Index CostMatrix::decide(const Vector& p) const {
  Index from_the_end = 0;
  expected(p).reverse().minCoeff(&from_the_end);
  return classes() - 1 - from_the_end;
}

}  // namespace prospect
