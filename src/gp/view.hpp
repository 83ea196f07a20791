// A view says how a covariance sees the scaled features: through at most one map that is fitted to
// the pool, and then through a length for each feature and a few stressed directions.
#pragma once

#include <array>
#include <string_view>

#include "numerics/padded_matrix.hpp"

namespace prospect {

/// Replaces the values of some columns by a function of their ranks in a sample, so that no outlier
/// or skew matters. It is linear between kKnots order statistics, and constant beyond them.
class QuantileMap {
 public:
  enum class Level {
    kRank,         ///< The share of the sample that is smaller, less 1/2. Ties count half.
    kNormalScore,  ///< The value that has that share of a standard normal below it.
  };

  QuantileMap() = default;
  QuantileMap(const MatrixView& sample, Rows columns, Level level);

  /// Maps rows in place, at six comparisons a value.
  void apply(Matrix& rows) const;

  [[nodiscard]] const Rows& columns() const { return columns_; }

  /// Returns whether its tables have the shapes for rows of so many features.
  [[nodiscard]] bool suits(Index features) const;

  void fields(auto& archive) { archive(columns_, knots_, levels_, slopes_); }

 private:
  static constexpr Index kKnots = 64;

  Rows columns_;
  // These have a line for each mapped column, and an entry for each knot.
  Matrix knots_;   ///< The order statistics.
  Matrix levels_;  ///< The value that each knot is mapped to.
  Matrix slopes_;  ///< The slope from each knot to the next.
};

/// Moves a row three quarters of the way to the mean of its 8 nearest landmarks, three times over,
/// while the landmarks move likewise. Clusters then shrink and the gaps between them stay, so one
/// label speaks for a cluster. The neighbours are those before any move, which leaves one search:
///
///   x' = x / 64 + the mean of a fixed pull over the neighbours of x.
class NeighbourMap {
 public:
  NeighbourMap() = default;

  /// Nearness is the Euclidean distance in units of these lengths.
  NeighbourMap(const MatrixView& landmarks, const Vector& length_scale);

  /// Maps rows in place, at O(landmarks d) a row.
  void apply(Matrix& rows) const;

  /// Returns whether its tables have the shapes for rows of so many features.
  [[nodiscard]] bool suits(Index features) const;

  void fields(auto& archive) { archive(centre_, scale_, landmarks_, half_norms_, pulls_); }

 private:
  /// Returns the nearest landmarks of each row. Ties go to the first landmark.
  [[nodiscard]] std::vector<Rows> neighbours_of(const MatrixView& rows) const;

  Vector centre_;
  Vector scale_;                    ///< The inverse of each length.
  PaddedMatrix<double> landmarks_;  ///< Each landmark is a column, centred and scaled.
  Vector half_norms_;               ///< Half the squared norm of each column of `landmarks_`.
  Matrix pulls_;                    ///< Each landmark's pull in the formula above, a line each.
};

/// The views of the default model: see model/views.hpp. Any other view is kPlain, and has no map.
enum class ViewKind { kPlain, kStandardised, kAsGiven, kPrincipal, kWhitened, kRanks, kSmoothed };

/// The names that checkpoints use, in the order of ViewKind.
constexpr std::array<std::string_view, 7> kViewNames = {
    "plain", "standardised", "as-given", "principal", "whitened", "ranks", "smoothed"};

/// With x a row after the map, a view sets the distance
///
///   r^2 = sum_i (x_i - x'_i)^2 / l_i^2 + |A (x - x')|^2,
///
/// or for the Laplace kernel r = sum_i |x_i - x'_i| / l_i + |A (x - x')|_1.
struct FeatureView {
  Vector length_scale;  ///< l, one for each feature. An infinite one leaves its feature out.
  Matrix axes{};        ///< A, which is often empty. Each row is a direction to be stressed.
  ViewKind kind = ViewKind::kPlain;
  Shared<QuantileMap> quantiles{};
  Shared<NeighbourMap> neighbours{};

  [[nodiscard]] Index features() const { return length_scale.size(); }
  [[nodiscard]] bool has_map() const { return quantiles || neighbours; }

  /// Returns single items after the map.
  [[nodiscard]] Matrix mapped(Matrix rows) const;

  /// Returns the view with every distance divided by `factor`.
  [[nodiscard]] FeatureView stretched(double factor) const;

  void fields(auto& archive) { archive(length_scale, axes, kind, quantiles, neighbours); }
};

}  // namespace prospect
