#include "model/features.hpp"

#include <fmt/format.h>

#include "prospect/error.hpp"

namespace prospect {
namespace {

Eigen::Map<const Matrix> matrix_of(const Features& features) {
  return {features.values.data(), features.rows(), features.columns};
}

}  // namespace

Eigen::Map<const Matrix> checked(const Features& features, std::string_view what,
                                 std::optional<Index> columns) {
  const Index size = std::ssize(features.values);
  const Index width = features.columns;
  if (width < 1 || size % width != 0) {
    throw InputError(
        fmt::format("{} has {} values in {} columns; it needs whole rows", what, size, width));
  }
  if (width != columns.value_or(width)) {
    throw InputError(fmt::format("{} has {} features, but the problem has {}; give the same ones",
                                 what, width, *columns));
  }
  for (Index i = 0; i < size; ++i) {
    if (std::abs(features.values[i]) <= 1e100) continue;
    throw InputError(
        fmt::format("{}: features[{}, {}] is {}; features must be finite and at most 1e100 in size",
                    what, i / width, i % width, features.values[i]));
  }
  return matrix_of(features);
}

std::string place_of(const Features& features, Index row) {
  return features.place ? features.place(row) : fmt::format("row {}", row);
}

void require_bits(const Features& features, const Scaling& scaling) {
  const auto bits = [](const Matrix& row) { return (row.array() == 0 || row.array() == 1).eval(); };
  for (Index row = 0; row < features.rows(); ++row) {
    const Matrix given = matrix_of(features).row(row);
    if ((bits(given) || bits(scaling.apply(given))).all()) continue;
    throw InputError(fmt::format(
        "{}: a feature is neither 0 nor 1; the Tanimoto kernel needs bits, as the pool has",
        place_of(features, row)));
  }
}

SharedMatrix scaled(Features features, const Scaling& scaling, Dispatcher& dispatcher) {
  if (features.owner.use_count() != 1 || scaling.projects())
    return dispatcher.publish(scaling.apply(matrix_of(features)));
  Eigen::Map<Matrix> rows(const_cast<double*>(features.values.data()), features.rows(),
                          features.columns);
  scaling.standardise(rows);
  return dispatcher.publish(
      share(MappedMatrix(rows.data(), rows.rows(), rows.cols(), std::move(features.owner))));
}

Features given_away(Matrix rows) {
  auto owner = std::make_shared<Matrix>(std::move(rows));
  return {span_of(*owner), owner->cols(), std::move(owner)};
}

}  // namespace prospect
