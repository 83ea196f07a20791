#include "base/labels.hpp"

namespace prospect {

Rows rows_of(const std::vector<Label>& labels) {
  Rows rows(labels.size());
  std::ranges::transform(labels, rows.begin(), &Label::row);
  return rows;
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
