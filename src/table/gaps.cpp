#include "table/gaps.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"

namespace prospect {

void learn_fills(Table& table) {
  using Line = Eigen::Array<double, 1, Eigen::Dynamic>;
  Line origin = Line::Constant(table.features.cols(), std::nan(""));
  Line sums = Line::Zero(origin.size());
  Line counts = sums;
  for (const auto& row : table.features.rowwise()) {
    for (Index i = 0; i < row.size(); ++i) {
      if (std::isnan(row[i])) continue;
      // Sums are taken about the first value, so that a constant column's mean is exact.
      if (counts[i]++ == 0) origin[i] = row[i];
      sums[i] += row[i] - origin[i];
    }
  }
  Index feature = 0;
  for (Column& column : table.columns) {
    if (counts[feature] > 0) column.fill = origin[feature] + sums[feature] / counts[feature];
    column.has_gaps = counts[feature] < static_cast<double>(table.features.rows());
    feature += column.width;
  }
}

void fill_gaps(const std::vector<Column>& columns, Matrix& features, const std::string& name,
               const Notes& notes) {
  // Eigen's hasNaN() would walk down the columns, against the order of storage.
  if (std::ranges::none_of(span_of(features), [](double x) { return std::isnan(x); })) return;
  std::vector<std::string> patched;
  Index gaps = 0;
  Index feature = 0;
  for (const Column& column : columns) {
    auto values = features.col(std::exchange(feature, feature + column.width)).array();
    if (!values.hasNaN()) continue;
    gaps += values.isNaN().count();
    patched.push_back(column.name);
    values = values.isNaN().select(column.fill, values);
  }
  notes(
      fmt::format("{}: {} missing cell(s) in {} are imputed by the column's mean in the pool; "
                  "--missing refuse stops at the first",
                  name, gaps, quote_all(patched)));
}

}  // namespace prospect
