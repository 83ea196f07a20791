#include "gp/labelled.hpp"

#include <cmath>

namespace prospect {

bool Labelled::has_both_classes() const {
  return (signs.array() > 0).any() && (signs.array() < 0).any();
}

Labelled Labelled::subset(const Rows& rows) const { return {inputs(rows, kAll), signs(rows)}; }

void Labelled::append(const MatrixView& table, Index row, double sign) {
  const Index n = size();
  inputs.conservativeResize(n + 1, table.cols());
  signs.conservativeResize(n + 1);
  inputs.row(n) = table.row(row);
  signs[n] = sign;
}

Examples Examples::of(const MatrixView& table, const std::vector<Label>& labels) {
  Examples all{table(rows_of(labels), kAll), {}};
  for (const Label& label : labels) all.classes.push_back(label.value);
  return all;
}

Index Examples::distinct_classes() const { return std::ssize(without(united(classes, {}), {-1})); }

Vector Examples::class_numbers() const {
  return Vector::NullaryExpr(size(), [&](Index row) { return static_cast<double>(classes[row]); });
}

Examples Examples::subset(const Rows& rows) const {
  Examples some{inputs(rows, kAll), {}};
  for (const Index row : rows) some.classes.push_back(classes[row]);
  if (values.size() > 0) some.values = values(rows);
  return some;
}

Examples Examples::followed_by(const Examples& more) const {
  Examples all{Matrix(size() + more.size(), more.inputs.cols()), classes};
  if (size() > 0) all.inputs.topRows(size()) = inputs;
  all.inputs.bottomRows(more.size()) = more.inputs;
  all.classes.insert(all.classes.end(), more.classes.begin(), more.classes.end());
  if (values.size() + more.values.size() == 0) return all;
  all.values = Vector::Constant(all.size(), std::nan(""));
  all.values.head(values.size()) = values;
  all.values.tail(more.values.size()) = more.values;
  return all;
}

Labelled Examples::against_rest(Index positive) const {
  return {inputs, Vector::NullaryExpr(size(), [&](Index row) {
            return classes[row] < 0 ? 0.0 : classes[row] == positive ? 1.0 : -1.0;
          })};
}

}  // namespace prospect
