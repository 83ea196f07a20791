// Tiles of prior and posterior covariances, on the widest vectors that this CPU has.
#pragma once

#include <span>

#include "gp/covariance.hpp"
#include "numerics/padded_matrix.hpp"

namespace prospect {

/// Some rows of a table, in the form that a covariance function reads.
template <class T>
struct Points {
  /// Each point is a column: the mapped features, centred and divided by their lengths; then A x.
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

/// Some rows of a table as one posterior sees them, a column each: all that
///
///   rho_xq = c_xq / (s_x s_q),    c_xq = k(x, q) - F_x . F_q
///
/// needs, where s is the Event's spread at the row. rho is therefore the correlation of f + noise,
/// which decides the label. It takes O(n + d) a row.
template <class T>
struct Panel {
  Points<T> inputs;
  PaddedMatrix<T> factors;  ///< F, in one of the Forms. It has n rows.
  PaddedMatrix<T> terms;    ///< A row for each PanelTerm.
};

/// With k_x = K(labelled, x), F_x . F_q is k_x^T W^T W k_q, split in one of two ways.
enum class Form {
  kWhitened,    ///< F = W k for both rows, which takes O(n^2) each.
  kCovariance,  ///< F = k, which takes O(n d). The other row must be kSolved.
  kSolved,      ///< F = W^T W k. The other row must be kCovariance.
};

/// The rows of Panel::terms.
struct PanelTerm {
  static constexpr Index kScale = 0;     ///< 1 / s.
  static constexpr Index kHalfNorm = 1;  ///< |inputs|^2 / 2.
  static constexpr Index kTerms = 2;
};

/// Returns the given rows of `table` as points, measured from `centre`. Points that meet in a tile
/// must have the same centre. Throws std::logic_error unless the table is k.width() wide.
Points<double> to_points(const Covariance& k, const Vector& centre, const MatrixView& table,
                         std::span<const Index> rows);

/// Returns k between each point of `a` (down) and each point of `b` (across).
PaddedMatrix<double> covariance_tile(const Covariance& k, const Points<double>& a,
                                     const Points<double>& b);

/// Returns -2 dk / d(r^2) between each point of `a` (down) and of `b` (across), so that dk / dlog
/// l_i is this times (x_i - x'_i)^2 / l_i^2. For the Laplace kernel it is -dk / dr, and the
/// factor is |x_i - x'_i| / l_i. The points must not be pairs.
PaddedMatrix<double> slope_tile(const Covariance& k, const Points<double>& a,
                                const Points<double>& b);

/// Sets tile[i][j] to rho between column first + i of `a` and column j of `b`, for i below `count`.
/// `first` must be a multiple of 4. It takes O(n + d) an entry, without leaving the registers.
void correlation_tile(const Covariance& k, const Panel<float>& a, Index first, Index count,
                      const Panel<float>& b, PaddedMatrix<float>& tile);
void correlation_tile(const Covariance& k, const Panel<double>& a, Index first, Index count,
                      const Panel<double>& b, PaddedMatrix<double>& tile);

/// Returns the panel in single precision. Its rows must not be pairs.
Panel<float> narrow(Panel<double> panel);

/// Returns a number u for each column, such that rho_xq from narrowed whitened panels is within u_x
/// u_q of the truth.
Vector narrowing_error(const Covariance& k, const Panel<double>& panel);

}  // namespace prospect
