#include "gp/points.hpp"

#include <array>
#include <bit>
#include <stdexcept>

#include "numerics/product.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gp/points.cpp"
#include <hwy/foreach_target.h>
// Highway's other headers must come after foreach_target.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace prospect::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Lists the places of the ones among `count` zeros and ones, and returns how many there are.
Index find_ones(const double* x, Index count, Index* places) {
  const hn::ScalableTag<double> tag;
  constexpr Index kWord = 64;
  constexpr Index kLanes = hn::MaxLanes(tag);
  Index found = 0;
  Index i = 0;
  for (; i + kWord <= count; i += kWord) {
    std::uint64_t word = 0;
    for (Index j = 0; j < kWord; j += kLanes) {
      std::array<std::uint8_t, 8> bits{};
      hn::StoreMaskBits(tag, hn::LoadU(tag, x + i + j) > hn::Set(tag, 0.5), bits.data());
      word |= std::uint64_t{bits[0]} << j;
    }
    for (; word != 0; word &= word - 1) places[found++] = i + std::countr_zero(word);
  }
  for (; i < count; ++i) {
    if (x[i] > 0.5) places[found++] = i;
  }
  return found;
}

}  // namespace prospect::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace prospect {

HWY_EXPORT(find_ones);

namespace {

/// Returns the points that the Tanimoto kernel reads.
Points<double> to_bits(const MatrixView& table, std::span<const Index> rows) {
  const Index count = std::ssize(rows);
  Points<double> points{{0, count}, {}, {0}, {table.cols(), count}};
  Rows bits(table.cols());
  for (Index j = 0; j < count; ++j) {
    const Index set =
        HWY_DYNAMIC_DISPATCH(find_ones)(table.row(rows[j]).data(), table.cols(), bits.data());
    for (Index i = 0; i < set; ++i) points.planes[bits[i]][j] = 1;
    points.set_bits.insert(points.set_bits.end(), bits.begin(), bits.begin() + set);
    points.starts.push_back(static_cast<std::int32_t>(points.set_bits.size()));
  }
  points.starts.resize(points.planes.stride() + 1, points.starts.back());  // Padding has no bits.
  return points;
}

/// Returns the points that a kernel with lengths reads. The rows must have been through the view's
/// map.
Points<double> to_scaled(const Covariance& k, const Vector& centre, const MatrixView& table,
                         std::span<const Index> rows) {
  const Index count = std::ssize(rows);
  const Index features = table.cols();
  const Vector inverse = k.view.length_scale.cwiseInverse();
  PaddedMatrix<double> scaled(features + k.view.axes.rows(), count);
  constexpr Index kLine = 8;  // Columns are written a cache line at a time.
  for (Index first = 0; first < count; first += kLine) {
    std::array<const double*, kLine> from{};
    for (Index j = 0; j < kLine; ++j)
      from[j] = first + j < count ? table.row(rows[first + j]).data() : centre.data();
    for (Index i = 0; i < features; ++i) {
      std::array<double, kLine> line{};
      for (Index j = 0; j < kLine; ++j) line[j] = (from[j][i] - centre[i]) * inverse[i];
      std::ranges::copy(line, scaled[i] + first);
    }
  }
  if (const Matrix& axes = k.view.axes; axes.rows() > 0) {
    PaddedMatrix<double> along(axes.rows(), count);
    add_transposed_product(to_padded(k.view.length_scale.asDiagonal() * axes.transpose()), scaled,
                           features, along);
    scaled.view().bottomRows(axes.rows()) = along.view();
  }
  return {std::move(scaled)};
}

/// Returns the points of single items, which it first puts through the view's map.
Points<double> to_items(const Covariance& k, const Vector& centre, const MatrixView& table,
                        std::span<const Index> rows) {
  if (std::holds_alternative<Tanimoto>(k.shape)) return to_bits(table, rows);
  if (!k.view.has_map()) return to_scaled(k, centre, table, rows);
  Vector origin = centre.head(table.cols());
  if (k.view.quantiles) origin(k.view.quantiles->columns()).setZero();
  return to_scaled(k, origin, k.view.mapped(table(rows, kAll)), consecutive(std::ssize(rows)));
}

}  // namespace

Points<double> to_points(const Covariance& k, const Vector& centre, const MatrixView& table,
                         std::span<const Index> rows) {
  if (table.cols() != k.width()) throw std::logic_error("a row does not fit its covariance");
  if (!k.of_pairs) return to_items(k, centre, table, rows);
  const Index d = table.cols() / 2;
  return {.scaled = {},
          .first = share(to_items(k, centre, table.leftCols(d), rows)),
          .second = share(to_items(k, centre, table.rightCols(d), rows))};
}

}  // namespace prospect
#endif
