#include "gp/view.hpp"

#include <algorithm>
#include <cmath>

#include "numerics/normal.hpp"
#include "numerics/product.hpp"

namespace prospect {
namespace {

constexpr Index kNeighbours = 8;
constexpr int kMoves = 3;
constexpr double kStay = 0.25;  ///< The share of its own place that a row keeps in a move.

/// Returns the mean of some lines of `lines`.
Eigen::RowVectorXd mean_line(const Matrix& lines, const Rows& some) {
  Eigen::RowVectorXd sum = Eigen::RowVectorXd::Zero(lines.cols());
  for (const Index i : some) sum += lines.row(i);
  return sum / static_cast<double>(some.size());
}

}  // namespace

QuantileMap::QuantileMap(const MatrixView& sample, Rows columns, Level level)
    : columns_(std::move(columns)),
      knots_(columns_.size(), kKnots),
      levels_(knots_.rows(), kKnots),
      slopes_(Matrix::Zero(knots_.rows(), kKnots)) {
  const Index count = sample.rows();
  for (Index i = 0; i < knots_.rows(); ++i) {
    Vector sorted = sample.col(columns_[i]);
    std::sort(sorted.begin(), sorted.end());
    for (Index j = 0; j < kKnots; ++j) {
      knots_(i, j) = sorted[((count - 1) * j + kKnots / 2 - 1) / (kKnots - 1)];
      const auto [first, end] = std::equal_range(sorted.begin(), sorted.end(), knots_(i, j));
      const double share = static_cast<double>((first - sorted.begin()) + (end - sorted.begin())) /
                           static_cast<double>(2 * count);
      levels_(i, j) = level == Level::kRank ? share - 0.5 : normal_quantile(share);
      // The least width keeps the slope finite between knots that differ only in rounding.
      if (const double width = j > 0 ? knots_(i, j) - knots_(i, j - 1) : 0; width > 0)
        slopes_(i, j - 1) = (levels_(i, j) - levels_(i, j - 1)) / std::max(width, 1e-200);
    }
  }
}

bool QuantileMap::suits(Index features) const {
  const auto shaped = [&](const Matrix& table) {
    return table.rows() == std::ssize(columns_) && table.cols() == kKnots;
  };
  return shaped(knots_) && shaped(levels_) && shaped(slopes_) &&
         std::ranges::all_of(columns_,
                             [&](Index column) { return column >= 0 && column < features; });
}

void QuantileMap::apply(Matrix& rows) const {
  for (Index i = 0; i < knots_.rows(); ++i) {
    const double* knots = knots_.row(i).data();
    for (double& value : rows.col(columns_[i])) {
      const double x = std::clamp(value, knots[0], knots[kKnots - 1]);
      Index j = 0;  // The last knot that is not above x, by a search with no branch.
      for (Index step = kKnots / 2; step > 0; step /= 2)
        j += step * static_cast<Index>(knots[j + step] <= x);
      value = levels_(i, j) + slopes_(i, j) * (x - knots[j]);
    }
  }
}

// After t moves a row is at kStay^t x + the mean pull of its neighbours. The next move takes
// (1 - kStay) of their places into the pulls.
NeighbourMap::NeighbourMap(const MatrixView& landmarks, const Vector& length_scale)
    : centre_(landmarks.colwise().mean()),
      scale_(length_scale.cwiseInverse()),
      landmarks_(
          to_padded(scale_.asDiagonal() * (landmarks.rowwise() - centre_.transpose()).transpose())),
      half_norms_(column_norms(landmarks_) / 2),
      pulls_((1 - kStay) * landmarks) {
  const std::vector<Rows> neighbours = neighbours_of(landmarks);
  for (int moves = 1; moves < kMoves; ++moves) {
    Matrix places = std::pow(kStay, moves) * landmarks;
    for (Index i = 0; i < places.rows(); ++i) places.row(i) += mean_line(pulls_, neighbours[i]);
    pulls_ = kStay * pulls_ + (1 - kStay) * places;
  }
}

std::vector<Rows> NeighbourMap::neighbours_of(const MatrixView& rows) const {
  constexpr Index kBlockRows = 128;  // Their products with the landmarks stay in cache.
  const Index count = std::min(kNeighbours, landmarks_.cols());
  std::vector<Rows> all;
  for (Index first = 0; first < rows.rows(); first += kBlockRows) {
    const auto some = rows.middleRows(first, std::min(kBlockRows, rows.rows() - first));
    const PaddedMatrix<double> dots = transposed_product(
        to_padded(scale_.asDiagonal() * (some.rowwise() - centre_.transpose()).transpose()),
        landmarks_);
    for (Index row = 0; row < dots.rows(); ++row) {
      // The gaps are |x - y|^2 / 2 - |x|^2 / 2 for the nearest landmarks y so far, ascending.
      std::array<double, kNeighbours> gaps{};
      gaps.fill(HUGE_VAL);
      Rows& nearest = all.emplace_back(count);
      for (Index j = 0; j < dots.cols(); ++j) {
        const double gap = half_norms_[j] - dots[row][j];
        if (!(gap < gaps[count - 1])) continue;
        Index place = count - 1;
        for (; place > 0 && gap < gaps[place - 1]; --place) {
          gaps[place] = gaps[place - 1];
          nearest[place] = nearest[place - 1];
        }
        gaps[place] = gap;
        nearest[place] = j;
      }
    }
  }
  return all;
}

bool NeighbourMap::suits(Index features) const {
  const Index count = landmarks_.cols();
  return centre_.size() == features && scale_.size() == features && landmarks_.rows() == features &&
         pulls_.cols() == features && count > 0 && half_norms_.size() == count &&
         pulls_.rows() == count;
}

void NeighbourMap::apply(Matrix& rows) const {
  const std::vector<Rows> neighbours = neighbours_of(rows);
  for (Index i = 0; i < rows.rows(); ++i)
    rows.row(i) = std::pow(kStay, kMoves) * rows.row(i) + mean_line(pulls_, neighbours[i]);
}

Matrix FeatureView::mapped(Matrix rows) const {
  if (quantiles) quantiles->apply(rows);
  if (neighbours) neighbours->apply(rows);
  return rows;
}

FeatureView FeatureView::stretched(double factor) const {
  return {length_scale * factor, axes / factor, kind, quantiles, neighbours};
}

}  // namespace prospect
