// The rows of a table, laid out for the tiles of tiles.hpp.
#pragma once

#include <span>

#include "gp/covariance.hpp"
#include "numerics/padded_matrix.hpp"

namespace prospect {

/// Some rows of a table, in the form that a covariance function reads.
template <class T>
struct Points {
  /// Each point is a column. It holds the mapped features, centred and divided by their lengths,
  /// and then A x for the view's stressed directions A.
  PaddedMatrix<T> scaled;
  /// The Tanimoto kernel uses these instead, which hold the points twice over: the bits that each
  /// point has set, one point after another from `starts`; and a row for each bit, which is 1 at
  /// the points that have it.
  std::vector<std::int32_t> set_bits{};
  std::vector<std::int32_t> starts{};
  PaddedMatrix<std::uint8_t> planes{};
  /// Pairs use only these, which hold their first items and their second items.
  Shared<Points> first{};
  Shared<Points> second{};

  [[nodiscard]] Index size() const { return (first ? first->scaled : scaled).cols(); }

  void fields(auto& archive) { archive(scaled, set_bits, starts, planes, first, second); }
};

/// Returns the points themselves with the sign +1, or the two items of pairs, each with its sign.
inline std::vector<std::pair<const Points<double>*, double>> items_of(
    const Points<double>& points) {
  if (!points.first) return {{&points, 1}};
  return {{points.first.get(), 1}, {points.second.get(), -1}};
}

/// Returns the given rows of `table` as points, measured from `centre`. Points that meet in a tile
/// must have the same centre. Throws std::logic_error unless the table is k.width() wide.
Points<double> to_points(const Covariance& k, const Vector& centre, const MatrixView& table,
                         std::span<const Index> rows);

}  // namespace prospect
