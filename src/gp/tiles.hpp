// Tiles of prior and posterior covariances, on the widest vectors that this CPU has.
#pragma once

#include <span>

#include "core/grid.hpp"
#include "gp/prior.hpp"

namespace prospect {

/// Some rows of a table, in the form that a covariance function reads.
template <class T>
struct Points {
  /// A column each: the features, centred and divided by their length scales; then A x.
  Grid<T> scaled;
  /// For the Tanimoto kernel instead, a row each: the number of bits set, then the bits.
  Grid<std::uint64_t> bits;

  [[nodiscard]] Index size() const { return scaled.cols(); }

  void fields(auto& archive) { archive(scaled, bits); }
};

/// Some rows of a table as one posterior sees them, a column each: all that
///
///   rho_xq = c_xq / sqrt((1 + v_x)(1 + v_q)),    c_xq = k(x, q) - V_x . V_q
///
/// needs. rho is the correlation of f + noise, whose sign is the label. O(n + d) a row.
template <class T>
struct Panel {
  Points<T> inputs;
  Grid<T> whitened;  ///< n rows: V = L^-1 S^1/2 K(labelled, x).
  Grid<T> terms;     ///< A row for each PanelTerm.
};

struct PanelTerm {
  static constexpr Index kScale = 0;     ///< 1 / sqrt(1 + v).
  static constexpr Index kHalfNorm = 1;  ///< |inputs|^2 / 2.
  static constexpr Index kTerms = 2;
};

/// The given rows of `table`, measured from `centre`.
Points<double> to_points(const Prior& prior, const Vector& centre, const Matrix& table,
                         std::span<const Index> rows);

/// k between each point of `a` (down) and each point of `b` (across).
Grid<double> covariance(const Prior& prior, const Points<double>& a, const Points<double>& b);

/// -2 dk / d(r^2) likewise, so that dk / dlog l_i is this times (x_i - x'_i)^2 / l_i^2.
Grid<double> covariance_slope(const Prior& prior, const Points<double>& a, const Points<double>& b);

/// tile[i][j] = rho between column first + i of `a` and column j of `b`, for i below `count`.
/// `first` is a multiple of 4. O(n + d) an entry, without leaving the registers.
void correlation_tile(const Prior& prior, const Panel<float>& a, Index first, Index count,
                      const Panel<float>& b, Grid<float>& tile);
void correlation_tile(const Prior& prior, const Panel<double>& a, Index first, Index count,
                      const Panel<double>& b, Grid<double>& tile);

/// The panel in single precision.
Panel<float> narrow(const Panel<double>& panel);

/// u for each column, such that rho_xq from the narrowed panels is within u_x u_q of the truth.
Vector narrowing_error(const Prior& prior, const Panel<double>& panel);

}  // namespace prospect
